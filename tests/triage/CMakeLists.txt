kerndiff_add_test(triage_test TOOLKITS
  SOURCES
    bisect_test.cpp bug_report_test.cpp decision_test.cpp ir_edits_test.cpp reduce_test.cpp
    search_test.cpp suspect_test.cpp
  LINK kerndiff_tool_reports test_helpers)
