kerndiff_add_test(generated_test TOOLKITS
  SOURCES follow_up_test.cpp generator_test.cpp record_test.cpp shrink_test.cpp steering_test.cpp
  LINK kerndiff_tool_reports test_helpers)
target_compile_definitions(generated_test PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
