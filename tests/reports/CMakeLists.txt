kerndiff_add_test(reports_test SOURCES ptx_diff_test.cpp terminal_test.cpp
                  LINK kerndiff_reports test_helpers)
