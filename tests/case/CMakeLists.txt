kerndiff_add_test(case_test SOURCES inputs_test.cpp manifest_test.cpp scalar_test.cpp suite_test.cpp
                  axes_test.cpp printout_test.cpp sweep_inputs_test.cpp table_test.cpp
                  npy_test.cpp steps_test.cpp sum_bound_test.cpp
                  LINK kerndiff_case test_helpers)
target_compile_definitions(case_test PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
