#include "harness/capture/runtime/context.hpp"

namespace kerndiff::runtime {

extern "C" {

cudaError_t cudaLibraryLoadData(cudaLibrary_t* library, const void* code,
                                cudaJitOption* jit_options, void** jit_values, unsigned jit_count,
                                cudaLibraryOption* options, void** values, unsigned count) {
  return in_context([&] {
    DRIVER(cuLibraryLoadData)(library, code, jit_options, jit_values, jit_count, options, values,
                              count);
  });
}

cudaError_t cudaLibraryLoadFromFile(cudaLibrary_t* library, const char* path,
                                    cudaJitOption* jit_options, void** jit_values,
                                    unsigned jit_count, cudaLibraryOption* options, void** values,
                                    unsigned count) {
  return in_context([&] {
    DRIVER(cuLibraryLoadFromFile)(library, path, jit_options, jit_values, jit_count, options,
                                  values, count);
  });
}

cudaError_t cudaLibraryUnload(cudaLibrary_t library) {
  return in_context([&] { DRIVER(cuLibraryUnload)(library); });
}

cudaError_t cudaLibraryGetKernel(cudaKernel_t* kernel, cudaLibrary_t library, const char* name) {
  return in_context([&] { DRIVER(cuLibraryGetKernel)(kernel, library, name); });
}

cudaError_t cudaLibraryGetGlobal(void** address, size_t* size, cudaLibrary_t library,
                                 const char* name) {
  return in_context([&] { DRIVER(cuLibraryGetGlobal)(address, size, library, name); });
}

cudaError_t cudaLibraryGetManaged(void** address, size_t* size, cudaLibrary_t library,
                                  const char* name) {
  return in_context([&] { DRIVER(cuLibraryGetManaged)(address, size, library, name); });
}

cudaError_t cudaLibraryGetUnifiedFunction(void** function, cudaLibrary_t library,
                                          const char* name) {
  return in_context([&] { DRIVER(cuLibraryGetUnifiedFunction)(function, library, name); });
}

cudaError_t cudaLibraryGetKernelCount(unsigned* count, cudaLibrary_t library) {
  return in_context([&] { DRIVER(cuLibraryGetKernelCount)(count, library); });
}

cudaError_t cudaLibraryEnumerateKernels(cudaKernel_t* kernels, unsigned count,
                                        cudaLibrary_t library) {
  return in_context([&] { DRIVER(cuLibraryEnumerateKernels)(kernels, count, library); });
}

cudaError_t cudaKernelSetAttributeForDevice(cudaKernel_t kernel, cudaFuncAttribute attribute,
                                            int value, int device) {
  return in_context(
      [&] { DRIVER(cuKernelSetAttribute)(attribute, value, kernel, device_at(device)); });
}

}  // extern "C"
}  // namespace kerndiff::runtime
