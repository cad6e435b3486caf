# It has a real driver's soname, and takes from the emulator whatever it does not define.
add_library(queueing_gpu MODULE queueing_gpu.cpp)
target_link_libraries(queueing_gpu PRIVATE kerndiff_capture_format kerndiff_emulator kerndiff_ptx)
target_link_options(queueing_gpu PRIVATE LINKER:--no-as-needed LINKER:-Bsymbolic
                    LINKER:-soname,libcuda.so.1)
target_compile_definitions(queueing_gpu PRIVATE EMULATOR="$<TARGET_FILE:kerndiff_emulator>")
target_compile_options(queueing_gpu PRIVATE -O0)
set_target_properties(queueing_gpu PROPERTIES
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests"
                      INSTALL_RPATH "${PROJECT_BINARY_DIR}/lib/kerndiff")

add_library(table_client MODULE table_client.cpp)
set_target_properties(table_client PROPERTIES LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

kerndiff_add_test(recorder_test
  SOURCES forwarding_test.cpp launch_test.cpp load_test.cpp memory_test.cpp program.cpp
  LINK cuda_headers kerndiff_capture_format test_helpers
  NEEDS kerndiff_recorder queueing_gpu table_client)
