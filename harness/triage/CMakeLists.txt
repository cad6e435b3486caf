add_library(kerndiff_triage STATIC
  bisect.cpp bisect_candidates.cpp bisect_row.cpp bisect_step.cpp bisect_text.cpp
  difference.cpp fault_match.cpp probe.cpp search.cpp sweep_slice.cpp
  bug_report.cpp bug_report_text.cpp standalone.cpp standalone_values.cpp
)
target_link_libraries(kerndiff_triage PUBLIC kerndiff_reports kerndiff_run)
kerndiff_add_data(standalone.cpp.in)
