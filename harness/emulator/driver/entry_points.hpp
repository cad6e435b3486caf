#pragma once

#include <cuda.h>
#include <array>
#include <string_view>

namespace kerndiff::emulator {

struct EntryPoint {
  std::string_view name;  ///< Without a version suffix.
  void* function;
  /// Before this CUDA version the name stood for another signature.
  int since = 0;
};

#define KERNDIFF_ENTRY_POINT(name) #name, reinterpret_cast<void*>(&(name))

/// What cuGetProcAddress knows: every export.
inline const auto entry_points = std::to_array<EntryPoint>({
    {KERNDIFF_ENTRY_POINT(cuCtxSetCurrent)},
    {KERNDIFF_ENTRY_POINT(cuCtxSynchronize)},
    {KERNDIFF_ENTRY_POINT(cuDeviceGet)},
    {KERNDIFF_ENTRY_POINT(cuDeviceGetAttribute)},
    {KERNDIFF_ENTRY_POINT(cuDeviceGetCount)},
    {KERNDIFF_ENTRY_POINT(cuDeviceGetName)},
    {KERNDIFF_ENTRY_POINT(cuDevicePrimaryCtxRelease)},
    {KERNDIFF_ENTRY_POINT(cuDevicePrimaryCtxRetain)},
    {KERNDIFF_ENTRY_POINT(cuDriverGetVersion)},
    {KERNDIFF_ENTRY_POINT(cuFuncSetAttribute)},
    {KERNDIFF_ENTRY_POINT(cuGetErrorName)},
    {KERNDIFF_ENTRY_POINT(cuGetErrorString)},
    {KERNDIFF_ENTRY_POINT(cuGetProcAddress), 12000},
    {KERNDIFF_ENTRY_POINT(cuInit)},
    {KERNDIFF_ENTRY_POINT(cuLaunchKernel)},
    {KERNDIFF_ENTRY_POINT(cuMemAlloc), 3020},
    {KERNDIFF_ENTRY_POINT(cuMemFree), 3020},
    {KERNDIFF_ENTRY_POINT(cuMemcpyDtoH), 3020},
    {KERNDIFF_ENTRY_POINT(cuMemcpyHtoD), 3020},
    {KERNDIFF_ENTRY_POINT(cuModuleGetFunction)},
    {KERNDIFF_ENTRY_POINT(cuModuleLoadData)},
    {KERNDIFF_ENTRY_POINT(cuModuleLoadDataEx)},
    {KERNDIFF_ENTRY_POINT(cuModuleUnload)},
});

#undef KERNDIFF_ENTRY_POINT

}  // namespace kerndiff::emulator
