kerndiff_add_test(runtime_test TOOLKITS SOURCES runtime_test.cpp
                  LINK test_helpers kerndiff_stand_in NEEDS kerndiff_runtime kerndiff_recorder)
target_compile_definitions(runtime_test PRIVATE PROGRAMS="${CMAKE_CURRENT_SOURCE_DIR}/programs")
