// The mock GPU with three faults: it takes one instruction for another, refuses a second, and has
// a wrong code for a bad launch. The loader finds all other calls in the mock, which this links.

#include <cuda.h>

#include <string>

#include "harness/support/shared_library.hpp"

#define MOCKED(function) KERNDIFF_IMPORT(kerndiff::SharedLibrary(MOCK_GPU), function)

CUresult cuModuleLoadDataEx(CUmodule* loaded, const void* image, unsigned count,
                            CUjit_option* options, void** values) {
  std::string text = static_cast<const char*>(image);
  if (text.find("brev.b64") != std::string::npos) {
    return CUDA_ERROR_INVALID_PTX;
  }
  if (const std::size_t place = text.find("mul.hi.s32"); place != std::string::npos) {
    text.replace(place, 10, "mul.hi.u32");
  }
  return MOCKED(cuModuleLoadDataEx)(loaded, text.c_str(), count, options, values);
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void** parameters, void** extra) {
  if (block_z > 64) {
    return CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES;
  }
  return MOCKED(cuLaunchKernel)(function, grid_x, grid_y, grid_z, block_x, block_y, block_z,
                                shared_bytes, stream, parameters, extra);
}
