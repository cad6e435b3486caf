kerndiff_add_test(emulator_test
  SOURCES affine_test.cpp collective_test.cpp control_test.cpp driver_context_test.cpp
          driver_kernel_test.cpp driver_memory_test.cpp driver_test.cpp float_test.cpp
          hazard_test.cpp integer_test.cpp memory_test.cpp shortcut_test.cpp
          special_function_test.cpp support.cpp threads_test.cpp
  LINK kerndiff_emulator fmt::fmt PkgConfig::mpfr)

# NVIDIA's Python client, which looks for the driver by its usual name.
set(client "${CMAKE_CURRENT_BINARY_DIR}/client")
file(MAKE_DIRECTORY "${client}/lib")
file(CREATE_LINK "${PROJECT_BINARY_DIR}/lib/kerndiff/libkerndiff-emulator.so"
     "${client}/lib/libcuda.so.1" SYMBOLIC)
add_test(NAME install_cuda_bindings
         COMMAND python3 -m pip install --quiet --no-deps --only-binary :all: --upgrade
                 --target "${client}/packages" cuda-bindings==13.5.1 cuda-pathfinder==1.10.2)
add_test(NAME cuda_bindings COMMAND python3 "${CMAKE_CURRENT_SOURCE_DIR}/cuda_bindings_test.py")
set_tests_properties(install_cuda_bindings PROPERTIES FIXTURES_SETUP cuda_bindings)
set_tests_properties(cuda_bindings PROPERTIES FIXTURES_REQUIRED cuda_bindings
                     ENVIRONMENT "PYTHONPATH=${client}/packages;LD_LIBRARY_PATH=${client}/lib")
