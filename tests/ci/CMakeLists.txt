foreach(script bug_table check_faults check_includes compare_builds)
  add_test(NAME ${script} COMMAND python3 -B "${CMAKE_CURRENT_SOURCE_DIR}/${script}_test.py")
endforeach()
set_tests_properties(check_faults compare_builds PROPERTIES FIXTURES_REQUIRED toolkits
                     ENVIRONMENT "KERNDIFF=${PROJECT_BINARY_DIR}/bin/kerndiff")
