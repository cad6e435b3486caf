kerndiff_add_test(sweep_test SOURCES tally_test.cpp LINK kerndiff_sweep test_helpers)
