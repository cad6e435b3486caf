kerndiff_add_library(kerndiff_reports html)
target_link_libraries(kerndiff_reports PUBLIC kerndiff_ptx kerndiff_results)

target_link_libraries(kerndiff_reports PRIVATE
  nlohmann_json::nlohmann_json pugixml::pugixml PkgConfig::re2)
add_subdirectory(html)
add_subdirectory(tools)
