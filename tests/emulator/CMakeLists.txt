file(GLOB sources CONFIGURE_DEPENDS *.cpp)
kerndiff_add_test(emulator_test SOURCES ${sources}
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
