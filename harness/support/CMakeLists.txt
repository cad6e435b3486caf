add_library(kerndiff_support STATIC
  channel.cpp compression.cpp ending.cpp file_digest.cpp files.cpp fork_server.cpp interrupt.cpp
  json_field.cpp parallel.cpp process.cpp shared_memory.cpp text.cpp version.cpp worker_main.cpp)
target_link_libraries(kerndiff_support
  PUBLIC cereal::cereal fmt::fmt nlohmann_json::nlohmann_json PkgConfig::re2 Threads::Threads
         ${CMAKE_DL_LIBS}
  PRIVATE PkgConfig::xxhash PkgConfig::zstd)
