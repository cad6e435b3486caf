add_library(test_program STATIC program.cpp)
target_link_libraries(test_program PUBLIC test_helpers)
target_compile_options(test_program PRIVATE -O0)

kerndiff_add_test(cli_test TOOLKITS
  SOURCES bad_input_test.cpp doctor_test.cpp error_cases_test.cpp field_test.cpp
          installation_test.cpp math_test.cpp
          routes_test.cpp run_test.cpp second_opinion_test.cpp staged_test.cpp verdicts_test.cpp
          messages_test.cpp run_time_test.cpp
  LINK kerndiff_toolkit test_program NEEDS kerndiff mock_gpu stub_driver)
target_compile_definitions(cli_test PRIVATE CPACK="${CMAKE_CPACK_COMMAND}"
                           CHECKOUT="${PROJECT_SOURCE_DIR}")
