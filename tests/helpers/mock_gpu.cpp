// An sm_86 "GPU": the emulator behind nothing but the driver API, so without its reports.
// MOCK_GPU=crash makes it die while loading a module, and MOCK_GPU=old refuse all PTX as too new.
// With MOCK_GPU=stale, the second context that is created runs no kernel.
//
// MOCK_GPU_MODELS=A,A,B gives it three devices. Each launch adds its device's number, as one digit,
// to the file MOCK_GPU_LOG. With that, MOCK_GPU=flaky runs no kernel in the process that finds the
// file empty. MOCK_GPU=slow takes 10 ms more for each launch, and with MOCK_GPU_GATE a launch waits
// for that file to exist.
//
// MOCK_GPU_ARCH=120 makes it another card, and MOCK_GPU_CUDA=12040 another driver. It answers every
// load with MOCK_GPU_LOAD_STATUS and every wait with MOCK_GPU_SYNC_STATUS, if those are set. With
// MOCK_GPU_LOCK, a file, it has room for one context among all processes: it is in
// exclusive-process mode, or with MOCK_GPU=small short of memory. With MOCK_GPU=mps it is shared
// through MPS, and with MOCK_GPU=killed its process is killed in a load. Each limit that is set is
// a line in the file MOCK_GPU_LIMITS. With MOCK_GPU_KERNEL_US, its events say that every launch
// took so long.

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
kerndiff::Descriptor context_lock;

int setting(const char* name, int usual) {
  const std::optional<std::string> text = kerndiff::environment(name);
  return text ? std::stoi(*text) : usual;
}

bool is_in_mood(std::string_view mood) {
  return kerndiff::environment("MOCK_GPU") == mood;
}

CUresult make_room_for_context() {
  const std::optional<std::string> file = kerndiff::environment("MOCK_GPU_LOCK");
  kerndiff::Descriptor lock = file ? kerndiff::try_lock(*file) : kerndiff::Descriptor();
  if (file && !lock.is_open()) {
    return is_in_mood("small") ? CUDA_ERROR_OUT_OF_MEMORY : CUDA_ERROR_DEVICE_UNAVAILABLE;
  }
  context_lock = std::move(lock);
  return CUDA_SUCCESS;
}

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
  const CUresult status = make_room_for_context();
  return status != CUDA_SUCCESS ? status : EMULATED(cuCtxCreate_v2)(context, flags, device);
}

CUresult cuCtxDestroy_v2(CUcontext context) {
  context_lock.close();
  return EMULATED(cuCtxDestroy_v2)(context);
}

CUresult cuCtxSetLimit(CUlimit limit, size_t value) {
  std::ofstream(kerndiff::environment("MOCK_GPU_LIMITS").value_or("/dev/null"), std::ios::app)
      << limit << '=' << value << '\n';
  return EMULATED(cuCtxSetLimit)(limit, value);
}

CUresult cuDeviceGetName(char* name, int size, CUdevice /*device*/) {
  std::snprintf(name, size, "%s", models().at(chosen_device).c_str());
  return CUDA_SUCCESS;
}

CUresult cuDeviceGetAttribute(int* value, CUdevice_attribute attribute, CUdevice /*device*/) {
  switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
      *value = setting("MOCK_GPU_ARCH", 86) / 10;
      break;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
      *value = setting("MOCK_GPU_ARCH", 86) % 10;
      break;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_MODE:
      *value = kerndiff::environment("MOCK_GPU_LOCK") && !is_in_mood("small")
                   ? CU_COMPUTEMODE_EXCLUSIVE_PROCESS
                   : CU_COMPUTEMODE_DEFAULT;
      break;
    case CU_DEVICE_ATTRIBUTE_MPS_ENABLED:
      *value = is_in_mood("mps") ? 1 : 0;
      break;
    default:
      return EMULATED(cuDeviceGetAttribute)(value, attribute, 0);
  }
  return CUDA_SUCCESS;
}

CUresult cuModuleLoadDataEx(CUmodule* loaded, const void* image, unsigned count,
                            CUjit_option* options, void** values) {
  if (is_in_mood("crash") || is_in_mood("killed")) {
    std::raise(is_in_mood("crash") ? SIGSEGV : SIGKILL);
  }
  if (is_in_mood("old")) {
    return CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
  }
  if (setting("CUDA_DISABLE_PTX_JIT", 0) == 1) {
    return CUDA_ERROR_JIT_COMPILATION_DISABLED;
  }
  if (const int status = setting("MOCK_GPU_LOAD_STATUS", 0)) {
    return static_cast<CUresult>(status);
  }
  return EMULATED(cuModuleLoadDataEx)(loaded, image, count, options, values);
}

CUresult cuInit(unsigned flags) {
  return EMULATED(cuInit)(flags);
}

CUresult cuDriverGetVersion(int* version) {
  const CUresult status = EMULATED(cuDriverGetVersion)(version);
  *version = setting("MOCK_GPU_CUDA", *version);
  return status;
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
  const CUresult status = make_room_for_context();
  return status != CUDA_SUCCESS ? status : EMULATED(cuDevicePrimaryCtxRetain)(context, device);
}

CUresult cuCtxSetCurrent(CUcontext context) {
  return EMULATED(cuCtxSetCurrent)(context);
}

CUresult cuCtxSynchronize() {
  const int status = setting("MOCK_GPU_SYNC_STATUS", 0);
  return status != 0 ? static_cast<CUresult>(status) : EMULATED(cuCtxSynchronize)();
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

CUresult cuModuleGetGlobal_v2(CUdeviceptr* address, size_t* size, CUmodule loaded,
                              const char* name) {
  return EMULATED(cuModuleGetGlobal_v2)(address, size, loaded, name);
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

CUresult cuLaunchKernelEx(const CUlaunchConfig* config, CUfunction function, void** parameters,
                          void** extra) {
  return note_launch() ? EMULATED(cuLaunchKernelEx)(config, function, parameters, extra)
                       : CUDA_SUCCESS;
}

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  return EMULATED(cuEventCreate)(event, flags);
}

CUresult cuEventRecord(CUevent event, CUstream stream) {
  return EMULATED(cuEventRecord)(event, stream);
}

CUresult cuEventDestroy_v2(CUevent event) {
  return EMULATED(cuEventDestroy_v2)(event);
}

#undef cuEventElapsedTime
// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" CUresult cuEventElapsedTime(float* milliseconds, CUevent /*start*/, CUevent /*end*/) {
  *milliseconds = static_cast<float>(setting("MOCK_GPU_KERNEL_US", 0)) / 1000;
  return CUDA_SUCCESS;
}
