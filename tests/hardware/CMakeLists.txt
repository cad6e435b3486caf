add_library(kerndiff_hardware STATIC
  capture.cpp error_cases.cpp kernel.cpp operands.cpp probe.cpp recording.cpp replay.cpp suite.cpp
  sweep.cpp)
target_link_libraries(kerndiff_hardware PUBLIC kerndiff_device kerndiff_judge
                      PRIVATE cuda_headers kerndiff_capture_format)
add_dependencies(kerndiff_hardware kerndiff_emulator)
# Found as the program's own data is, but no part of an installation.
file(CREATE_LINK "${CMAKE_CURRENT_SOURCE_DIR}/probes" "${PROJECT_BINARY_DIR}/share/kerndiff/probes"
     SYMBOLIC)

add_executable(kerndiff-hardware generated.cpp main.cpp)
target_link_libraries(kerndiff-hardware PRIVATE kerndiff_fuzz kerndiff_hardware CLI11::CLI11)
set_source_files_properties(main.cpp PROPERTIES COMPILE_OPTIONS -O0)

add_library(skewed_gpu MODULE skewed_gpu.cpp)
target_link_libraries(skewed_gpu PRIVATE cuda_headers kerndiff_support)
target_link_options(skewed_gpu PRIVATE LINKER:--no-as-needed "$<TARGET_FILE:mock_gpu>")
target_compile_definitions(skewed_gpu PRIVATE MOCK_GPU="$<TARGET_FILE:mock_gpu>")
add_dependencies(skewed_gpu mock_gpu)

set_target_properties(kerndiff-hardware skewed_gpu PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests"
                      LIBRARY_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

kerndiff_add_test(hardware_test TOOLKITS
  SOURCES probe_test.cpp replay_test.cpp script_test.cpp
  LINK kerndiff_hardware kerndiff_jit test_helpers
  NEEDS kerndiff kerndiff-hardware queueing_gpu skewed_gpu)
target_compile_definitions(hardware_test PRIVATE HARDWARE_FOLDER="${CMAKE_CURRENT_SOURCE_DIR}")

# The emulator's library exports only the driver API, so its tables come from its objects.
kerndiff_add_test(probe_coverage_test
  SOURCES coverage_test.cpp $<TARGET_OBJECTS:kerndiff_emulator>
  LINK kerndiff_hardware test_helpers $<TARGET_PROPERTY:kerndiff_emulator,LINK_LIBRARIES>)
target_compile_options(probe_coverage_test PRIVATE -fopenmp-simd)
