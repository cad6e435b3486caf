add_library(kerndiff_support STATIC
  channel.cpp ending.cpp files.cpp fork_server.cpp interrupt.cpp process.cpp text.cpp)
target_link_libraries(kerndiff_support PUBLIC fmt::fmt PRIVATE PkgConfig::xxhash)
