kerndiff_add_worker(kerndiff-compiler compiler_worker.cpp)
target_link_libraries(kerndiff-compiler PRIVATE kerndiff_support cuda_headers)

add_library(kerndiff_jit STATIC compiler.cpp diagnostics.cpp signature.cpp)
target_link_libraries(kerndiff_jit PUBLIC kerndiff_case kerndiff_toolkit)
add_dependencies(kerndiff_jit kerndiff-compiler)
