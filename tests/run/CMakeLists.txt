kerndiff_add_test(run_test SOURCES plan_test.cpp store_test.cpp LINK kerndiff_run test_helpers)
target_compile_definitions(run_test PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
