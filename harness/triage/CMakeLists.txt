add_library(kerndiff_triage STATIC
  search.cpp
)
target_link_libraries(kerndiff_triage PUBLIC kerndiff_reports kerndiff_run)
