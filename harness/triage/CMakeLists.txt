add_library(kerndiff_triage STATIC
  bisect.cpp bisect_candidates.cpp bisect_row.cpp bisect_step.cpp bisect_text.cpp
  difference.cpp fault_match.cpp probe.cpp search.cpp sweep_slice.cpp
)
target_link_libraries(kerndiff_triage PUBLIC kerndiff_reports kerndiff_run)
