add_library(kerndiff_reports STATIC
  accuracy.cpp changes.cpp failures.cpp findings.cpp messages.cpp progress.cpp summary.cpp
  alignment.cpp ptx_diff.cpp ptx_lines.cpp
  baseline.cpp known.cpp run_text.cpp terminal.cpp toolkit_matrix.cpp)
target_link_libraries(kerndiff_reports PUBLIC kerndiff_judge)

# The reports that are files, and what they share.
target_sources(kerndiff_reports PRIVATE
  evidence.cpp junit.cpp markdown.cpp plain_text.cpp run_index.cpp topics.cpp trend.cpp)
target_link_libraries(kerndiff_reports PRIVATE
  nlohmann_json::nlohmann_json pugixml::pugixml PkgConfig::re2)
add_subdirectory(html)
