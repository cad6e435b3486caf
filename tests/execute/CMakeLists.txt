kerndiff_add_test(execute_test SOURCES cache_test.cpp launch_cache_test.cpp occupancy_test.cpp
                  trial_run_test.cpp
                  LINK kerndiff_execute test_helpers)
