add_library(kerndiff_reports STATIC
  accuracy.cpp changes.cpp failures.cpp findings.cpp messages.cpp progress.cpp summary.cpp
  baseline.cpp known.cpp run_text.cpp terminal.cpp toolkit_matrix.cpp)
target_link_libraries(kerndiff_reports PUBLIC kerndiff_judge)
