kerndiff_add_library(kerndiff_support)
target_link_libraries(kerndiff_support
  PUBLIC Boost::headers cereal::cereal fmt::fmt nlohmann_json::nlohmann_json PkgConfig::re2 Threads::Threads
         ${CMAKE_DL_LIBS}
  PRIVATE PkgConfig::xxhash PkgConfig::zstd)
