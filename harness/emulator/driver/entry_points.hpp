#pragma once

#include <cuda.h>
#include <array>
#include <string_view>

// Clients built against CUDA 12 ask for these, which the header of CUDA 13 no longer declares.
extern "C" {
CUresult cuCtxCreate_v2(CUcontext* context, unsigned flags, CUdevice device);
CUresult cuCtxCreate_v3(CUcontext* context, CUexecAffinityParam* affinities, int affinity_count,
                        unsigned flags, CUdevice device);
}

namespace kerndiff::emulator {

struct EntryPoint {
  std::string_view name;  ///< Without a version suffix.
  void* function;
  /// Before this CUDA version the name stood for another signature.
  int since = 0;
};

#define KERNDIFF_ENTRY_POINT(name) #name, reinterpret_cast<void*>(&(name))

/// What cuGetProcAddress knows: every export, and of one name the oldest first.
inline const auto entry_points = std::to_array<EntryPoint>({
    {"cuCtxCreate", reinterpret_cast<void*>(&cuCtxCreate_v2), 3020},
    {"cuCtxCreate", reinterpret_cast<void*>(&cuCtxCreate_v3), 11040},
    {KERNDIFF_ENTRY_POINT(cuCtxCreate), 12050},
    {KERNDIFF_ENTRY_POINT(cuCtxDestroy), 4000},
    {KERNDIFF_ENTRY_POINT(cuCtxGetCurrent)},
    {KERNDIFF_ENTRY_POINT(cuCtxGetDevice)},
    {KERNDIFF_ENTRY_POINT(cuCtxGetLimit)},
    {KERNDIFF_ENTRY_POINT(cuCtxPopCurrent), 4000},
    {KERNDIFF_ENTRY_POINT(cuCtxPushCurrent), 4000},
    {KERNDIFF_ENTRY_POINT(cuCtxSetCurrent)},
    {KERNDIFF_ENTRY_POINT(cuCtxSetLimit)},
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
    {KERNDIFF_ENTRY_POINT(cuGetExportTable)},
    {KERNDIFF_ENTRY_POINT(cuGetProcAddress), 12000},
    {KERNDIFF_ENTRY_POINT(cuInit)},
    {KERNDIFF_ENTRY_POINT(cuLaunchKernel)},
    {KERNDIFF_ENTRY_POINT(cuMemAlloc), 3020},
    {KERNDIFF_ENTRY_POINT(cuMemFree), 3020},
    {KERNDIFF_ENTRY_POINT(cuMemcpyDtoD), 3020},
    {KERNDIFF_ENTRY_POINT(cuMemcpyDtoH), 3020},
    {KERNDIFF_ENTRY_POINT(cuMemcpyDtoHAsync), 3020},
    {KERNDIFF_ENTRY_POINT(cuMemcpyHtoD), 3020},
    {KERNDIFF_ENTRY_POINT(cuMemcpyHtoDAsync), 3020},
    {KERNDIFF_ENTRY_POINT(cuMemsetD32), 3020},
    {KERNDIFF_ENTRY_POINT(cuMemsetD8), 3020},
    {KERNDIFF_ENTRY_POINT(cuModuleGetFunction)},
    {KERNDIFF_ENTRY_POINT(cuModuleGetGlobal), 3020},
    {KERNDIFF_ENTRY_POINT(cuModuleLoadData)},
    {KERNDIFF_ENTRY_POINT(cuModuleLoadDataEx)},
    {KERNDIFF_ENTRY_POINT(cuModuleUnload)},
    {KERNDIFF_ENTRY_POINT(cuStreamCreate)},
    {KERNDIFF_ENTRY_POINT(cuStreamDestroy), 4000},
    {KERNDIFF_ENTRY_POINT(cuStreamQuery)},
    {KERNDIFF_ENTRY_POINT(cuStreamSynchronize)},
});

#undef KERNDIFF_ENTRY_POINT

}  // namespace kerndiff::emulator
