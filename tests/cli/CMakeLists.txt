add_library(test_program STATIC program.cpp)
target_link_libraries(test_program PUBLIC test_helpers)
target_compile_options(test_program PRIVATE -O0)

kerndiff_add_test(cli_test TOOLKITS
  SOURCES bad_input_test.cpp doctor_test.cpp error_cases_test.cpp field_test.cpp
          installation_test.cpp math_test.cpp
          routes_test.cpp run_test.cpp second_opinion_test.cpp staged_test.cpp verdicts_test.cpp
          messages_test.cpp run_time_test.cpp
          bisect_test.cpp blame_test.cpp reduce_test.cpp fuzz_test.cpp suite_test.cpp
  LINK kerndiff_case kerndiff_toolkit test_program NEEDS kerndiff mock_gpu skewed_gpu stub_driver)
target_compile_definitions(cli_test PRIVATE CPACK="${CMAKE_CPACK_COMMAND}"
                           CHECKOUT="${PROJECT_SOURCE_DIR}")

kerndiff_add_test(default_verdicts_test TOOLKITS
  SOURCES excuses_test.cpp fallback_test.cpp false_green_test.cpp whose_fault_test.cpp
  LINK test_program NEEDS kerndiff mock_gpu rewriting_gpu)

kerndiff_add_test(launches_test TOOLKITS SOURCES cards_test.cpp coverage_test.cpp steps_test.cpp
  LINK kerndiff_toolkit test_program NEEDS kerndiff mock_gpu)

kerndiff_add_test(drivers_and_costs_test TOOLKITS SOURCES costs_test.cpp drivers_test.cpp
  LINK test_program NEEDS kerndiff mock_gpu stub_driver)

kerndiff_add_test(nvcc_test TOOLKITS SOURCES nvcc_test.cpp LINK test_program NEEDS kerndiff)

kerndiff_add_test(capture_test TOOLKITS SOURCES capture_test.cpp
  LINK test_program NEEDS kerndiff queueing_gpu)

kerndiff_add_test(output_rules_test TOOLKITS SOURCES reference_toolkit_test.cpp rules_test.cpp
  LINK kerndiff_case test_program NEEDS kerndiff)

# Debian's own Python is the one that has its python3-jsonschema.
add_test(NAME manifest_schema
         COMMAND /usr/bin/python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/schema_test.py")
set_tests_properties(manifest_schema PROPERTIES
                     ENVIRONMENT "KERNDIFF=${PROJECT_BINARY_DIR}/bin/kerndiff")

# The reports, as other people's programs see them.
set(packages "${CMAKE_CURRENT_BINARY_DIR}/packages")
add_test(NAME install_junitparser
         COMMAND python3 -m pip install --quiet --no-deps --only-binary :all: --upgrade
                 --target "${packages}" junitparser==5.0.3)
set_tests_properties(install_junitparser PROPERTIES FIXTURES_SETUP junitparser)
foreach(name report_files report_page)
  add_test(NAME ${name} COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/${name}_test.py")
  set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED "toolkits;junitparser" ENVIRONMENT
                       "PYTHONPATH=${packages};KERNDIFF=${PROJECT_BINARY_DIR}/bin/kerndiff")
endforeach()
