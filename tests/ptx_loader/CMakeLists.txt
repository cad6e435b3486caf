kerndiff_add_test(ptx_loader_test SOURCES load_module.cpp replay_test.cpp
                  LINK kerndiff_emulator kerndiff_support)
target_compile_definitions(ptx_loader_test PRIVATE INPUTS="${CMAKE_CURRENT_SOURCE_DIR}/inputs")

set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}/tests")
add_executable(write_seeds write_seeds.cpp)
target_link_libraries(write_seeds PRIVATE kerndiff_jit)

if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
  add_executable(fuzz_ptx load_module.cpp)
  target_link_libraries(fuzz_ptx PRIVATE kerndiff_emulator -fsanitize=fuzzer)
  # clang links the sanitizers' runtime into the program alone.
  target_link_options(kerndiff_emulator PRIVATE LINKER:-z,undefs)
endif()
