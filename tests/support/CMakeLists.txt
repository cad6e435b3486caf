add_executable(moody_server moody_server.cpp)
target_link_libraries(moody_server PRIVATE kerndiff_support)
set_target_properties(moody_server PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

kerndiff_add_test(support_test SOURCES files_test.cpp process_test.cpp text_test.cpp
                  LINK test_helpers NEEDS moody_server)
