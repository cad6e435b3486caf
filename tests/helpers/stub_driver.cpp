// Behaves as the toolkit's stub does: every call fails and leaves its outputs unwritten.

#include <cuda.h>

CUresult cuInit(unsigned /*flags*/) {
  return CUDA_ERROR_STUB_LIBRARY;
}

CUresult cuGetErrorName(CUresult /*status*/, const char** /*name*/) {
  return CUDA_ERROR_STUB_LIBRARY;
}
