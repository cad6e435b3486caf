// An sm_86 "GPU": the emulator behind nothing but the driver API, so without its reports.
// MOCK_GPU=crash makes it die while loading a module, and MOCK_GPU=old refuse all PTX as too new.
// With MOCK_GPU=stale, the second context that is created runs no kernel.
//
// MOCK_GPU_MODELS=A,A,B gives it three devices. Each launch adds its device's number, as one digit,
// to the file MOCK_GPU_LOG. With that, MOCK_GPU=flaky runs no kernel in the process that finds the
// file empty. MOCK_GPU=slow takes 10 ms more for each launch, and with MOCK_GPU_GATE a launch waits
// for that file to exist.

#include <cuda.h>

#include <csignal>
#include <cstdio>
#include <fstream>
#include <thread>

#include "harness/support/files.hpp"
#include "harness/support/shared_library.hpp"
#include "harness/support/text.hpp"

#define EMULATED(function) KERNDIFF_IMPORT(kerndiff::SharedLibrary(EMULATOR), function)

namespace {

int contexts_created = 0;
int chosen_device = 0;

std::vector<std::string> models() {
  const std::string list = kerndiff::environment("MOCK_GPU_MODELS").value_or("Mock GPU");
  const std::vector<std::string_view> names = kerndiff::split(list, ',');
  return {names.begin(), names.end()};
}

/// Whether the kernel is to run.
bool note_launch() {
  const std::string mood = kerndiff::environment("MOCK_GPU").value_or("");
  const std::string log = kerndiff::environment("MOCK_GPU_LOG").value_or("/dev/null");
  static const bool is_first = std::ifstream(log).peek() == EOF;
  std::ofstream(log, std::ios::app) << chosen_device;
  const std::string gate = kerndiff::environment("MOCK_GPU_GATE").value_or("/");
  for (bool waits = mood == "slow"; waits || !std::filesystem::exists(gate); waits = false) {
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return mood == "flaky" ? !is_first : mood != "stale" || contexts_created != 2;
}

}  // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" CUresult cuCtxCreate_v2(CUcontext* context, unsigned flags, CUdevice device) {
  ++contexts_created;
  return EMULATED(cuCtxCreate_v2)(context, flags, device);
}

CUresult cuCtxDestroy_v2(CUcontext context) {
  return EMULATED(cuCtxDestroy_v2)(context);
}

CUresult cuDeviceGetName(char* name, int size, CUdevice /*device*/) {
  std::snprintf(name, size, "%s", models().at(chosen_device).c_str());
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice /*device*/) {
  *value = attribute == CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR ? 8 : 6;
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadDataEx(CUmodule* loaded, const void* image, unsigned count,
                            CUjit_option* options, void** values) {
  if (kerndiff::environment("MOCK_GPU") == "crash") {
    std::raise(SIGSEGV);
  }
  if (kerndiff::environment("MOCK_GPU") == "old") {
    return CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
  }
  return EMULATED(cuModuleLoadDataEx)(loaded, image, count, options, values);
}

CUresult cuInit(unsigned flags) {
  return EMULATED(cuInit)(flags);
}

CUresult cuDriverGetVersion(int* version) {
  return EMULATED(cuDriverGetVersion)(version);
}

CUresult cuDeviceGet(CUdevice* device, int ordinal) {
  chosen_device = ordinal;
  return EMULATED(cuDeviceGet)(device, 0);
}

CUresult cuDeviceGetCount(int* count) {
  *count = static_cast<int>(models().size());
  return CUDA_SUCCESS;
}

CUresult cuDevicePrimaryCtxRetain(CUcontext* context, CUdevice device) {
  return EMULATED(cuDevicePrimaryCtxRetain)(context, device);
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return EMULATED(cuCtxSetCurrent)(context);
}

CUresult cuCtxSynchronize() {
  return EMULATED(cuCtxSynchronize)();
}

CUresult cuGetErrorName(CUresult status, const char** name) {
  return EMULATED(cuGetErrorName)(status, name);
}

CUresult cuGetErrorString(CUresult status, const char** text) {
  return EMULATED(cuGetErrorString)(status, text);
}

CUresult cuModuleUnload(CUmodule loaded) {
  return EMULATED(cuModuleUnload)(loaded);
}

CUresult cuModuleGetFunction(CUfunction* function, CUmodule loaded, const char* name) {
  return EMULATED(cuModuleGetFunction)(function, loaded, name);
}

CUresult cuFuncSetAttribute(CUfunction function, CUfunction_attribute attribute, int value) {
  return EMULATED(cuFuncSetAttribute)(function, attribute, value);
}

CUresult cuMemAlloc_v2(CUdeviceptr* address, size_t size) {
  return EMULATED(cuMemAlloc_v2)(address, size);
}

CUresult cuMemFree_v2(CUdeviceptr address) {
  return EMULATED(cuMemFree_v2)(address);
}

CUresult cuMemsetD8_v2(CUdeviceptr to, unsigned char value, size_t size) {
  return EMULATED(cuMemsetD8_v2)(to, value, size);
}

CUresult cuMemcpyHtoD_v2(CUdeviceptr to, const void* from, size_t size) {
  return EMULATED(cuMemcpyHtoD_v2)(to, from, size);
}

CUresult cuMemcpyDtoH_v2(void* to, CUdeviceptr from, size_t size) {
  return EMULATED(cuMemcpyDtoH_v2)(to, from, size);
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void** parameters, void** extra) {
  if (!note_launch()) {
    return CUDA_SUCCESS;
  }
  return EMULATED(cuLaunchKernel)(function, grid_x, grid_y, grid_z, block_x, block_y, block_z,
                                  shared_bytes, stream, parameters, extra);
}
