kerndiff_add_test(run_test SOURCES output_folder_test.cpp plan_test.cpp
                  LINK kerndiff_run test_helpers)
