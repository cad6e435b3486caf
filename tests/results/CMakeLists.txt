kerndiff_add_test(results_test
  SOURCES baseline_test.cpp changes_test.cpp costs_test.cpp decider_test.cpp drivers_test.cpp
          known_file_test.cpp known_test.cpp merge_test.cpp results_test.cpp
  LINK kerndiff_results test_helpers)
target_compile_definitions(results_test PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
