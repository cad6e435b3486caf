kerndiff_add_test(store_test SOURCES known_file_test.cpp merge_test.cpp results_test.cpp
                  LINK kerndiff_store test_helpers)
target_compile_definitions(store_test PRIVATE SAMPLES="${CMAKE_CURRENT_SOURCE_DIR}/samples")
