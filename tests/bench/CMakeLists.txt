# Built with the tests so that it keeps compiling, and run only by ci/bench.
find_package(benchmark REQUIRED)
find_package(OpenCL REQUIRED)

add_executable(emulator_bench cuda_runner.cpp emulator_bench.cpp opencl_runner.cpp)
target_link_libraries(emulator_bench PRIVATE kerndiff_emulator kerndiff_toolkit benchmark::benchmark
                      OpenCL::OpenCL)
target_compile_definitions(emulator_bench PRIVATE KERNELS="${CMAKE_CURRENT_SOURCE_DIR}/kernels")
set_target_properties(emulator_bench PROPERTIES
                      RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
