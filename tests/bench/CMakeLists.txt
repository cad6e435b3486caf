# Built with the tests so that they keep compiling, and run only by the ci/bench scripts.
find_package(benchmark REQUIRED)
find_package(OpenCL REQUIRED)

add_executable(emulator_bench cuda_runner.cpp emulator_bench.cpp opencl_runner.cpp workloads.cpp)
target_link_libraries(emulator_bench PRIVATE kerndiff_emulator kerndiff_model kerndiff_toolkit
                      benchmark::benchmark OpenCL::OpenCL)
target_compile_definitions(emulator_bench PRIVATE KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/")
set_target_properties(emulator_bench PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

add_executable(math_bench math_bench.cpp)
target_link_libraries(math_bench PRIVATE benchmark::benchmark PkgConfig::mpfr test_helpers)
add_dependencies(math_bench kerndiff)
set_target_properties(math_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

add_executable(nightly_bench nightly_bench.cpp)
target_link_libraries(nightly_bench PRIVATE benchmark::benchmark cuda_headers kerndiff_run)
add_dependencies(nightly_bench kerndiff)
set_target_properties(nightly_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")

add_executable(capture_bench capture_bench.cpp)
target_link_libraries(capture_bench PRIVATE benchmark::benchmark kerndiff_capture_format
                      kerndiff_stand_in)
target_compile_definitions(capture_bench PRIVATE
                           PROGRAMS="${CMAKE_CURRENT_SOURCE_DIR}/capture_programs.cu")
add_dependencies(capture_bench kerndiff kerndiff_recorder kerndiff_runtime)
set_target_properties(capture_bench PROPERTIES RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
