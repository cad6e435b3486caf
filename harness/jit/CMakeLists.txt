kerndiff_add_worker(kerndiff-compiler
  worker/driver_jit.cpp worker/main.cpp worker/nvjitlink.cpp worker/nvrtc.cpp worker/nvvm.cpp
  worker/opened_files.cpp)
target_link_libraries(kerndiff-compiler PRIVATE kerndiff_support cuda_headers ${CMAKE_DL_LIBS})

kerndiff_add_library(kerndiff_jit)
target_link_libraries(kerndiff_jit PUBLIC kerndiff_case kerndiff_ptx kerndiff_toolkit)
add_dependencies(kerndiff_jit kerndiff-compiler)
kerndiff_add_data(nvcc_unit.cu)
