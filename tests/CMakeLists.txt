find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
include(GoogleTest)

# What ci/test-sanitized builds and runs: processes, threads, shared memory and the readers of users'
# files. The layers above would double its time.
set(sanitized support_test ptx_test case_test results_test device_test)
add_custom_target(sanitized_tests)

# One test program for each folder, linked to that folder's target alone, so that a dependency
# that runs the wrong way fails to link. It sits one level below the build root, as the program
# does, and so finds the same workers and data. TOOLKITS says that it compiles with real releases.
function(kerndiff_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "TOOLKITS" "" "SOURCES;LINK;NEEDS")
  add_executable(${name} ${test_SOURCES})
  # Optimising assertion macros doubles their compile time and gains nothing.
  target_compile_options(${name} PRIVATE -O0)
  target_link_libraries(${name} PRIVATE ${test_LINK} GTest::gmock_main)
  set_target_properties(${name} PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
  if(test_NEEDS)
    add_dependencies(${name} ${test_NEEDS})
  endif()
  if(test_TOOLKITS)
    list(APPEND properties FIXTURES_REQUIRED toolkits)
  endif()
  if(name IN_LIST sanitized)
    list(APPEND properties LABELS sanitized)
    add_dependencies(sanitized_tests ${name})
  endif()
  gtest_discover_tests(${name} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60
                       PROPERTIES ${properties})
endfunction()

file(STRINGS "${PROJECT_SOURCE_DIR}/ci/releases/test" test_releases)
add_test(NAME install_toolkits COMMAND kerndiff toolkits install "${test_releases}")
add_test(NAME install_nvcc COMMAND kerndiff toolkits install 13.0.88,13.1.80 --nvcc)
file(STRINGS "${PROJECT_SOURCE_DIR}/ci/releases/drivers" test_drivers)
add_test(NAME install_drivers COMMAND kerndiff drivers install "${test_drivers}")
# The first capture adds the libraries' headers, which must not change a toolkit under another test.
add_test(NAME install_headers COMMAND kerndiff capture --driver emulator --out no-cases -- true)
set_tests_properties(install_headers PROPERTIES DEPENDS "install_toolkits;install_nvcc")
set_tests_properties(install_toolkits install_nvcc install_drivers install_headers PROPERTIES
                     FIXTURES_SETUP toolkits TIMEOUT 3600)

foreach(folder helpers support ptx case toolkit jit device emulator reference judge results
               execute sweep run reports triage fuzz cli scaffold capture nightly hardware mutation)
  add_subdirectory(${folder})
endforeach()
add_subdirectory(bench)
add_subdirectory(ci)
add_subdirectory(ptx_loader)
