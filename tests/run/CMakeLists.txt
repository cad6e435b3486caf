kerndiff_add_test(run_test SOURCES campaign_test.cpp output_folder_test.cpp plan_test.cpp
                  LINK kerndiff_run test_helpers)
