add_library(kerndiff_mutation STATIC mutation.cpp score.cpp trial.cpp)
target_link_libraries(kerndiff_mutation PUBLIC kerndiff_run)

add_executable(kerndiff-mutants main.cpp)
target_link_libraries(kerndiff-mutants PRIVATE kerndiff_mutation CLI11::CLI11)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)
set_target_properties(kerndiff-mutants PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

kerndiff_add_test(mutation_test TOOLKITS
  SOURCES mutation_test.cpp trial_test.cpp
  LINK kerndiff_mutation test_helpers
  NEEDS kerndiff-mutants)
target_compile_definitions(mutation_test PRIVATE MUTANTS="$<TARGET_FILE:kerndiff-mutants>")
