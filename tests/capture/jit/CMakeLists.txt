add_executable(jit_client client.cpp)
target_link_libraries(jit_client PRIVATE kerndiff_support)
target_compile_options(jit_client PRIVATE -O0)
set_target_properties(jit_client PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

kerndiff_add_test(jit_watch_test TOOLKITS SOURCES auditor_test.cpp options_test.cpp watcher_test.cpp
  LINK kerndiff_jit_watch kerndiff_jit_records kerndiff_toolkit test_helpers NEEDS jit_client)
