#include "harness/capture/runtime/context.hpp"

#include <map>

#include "harness/capture/runtime/graph_memory.hpp"
#include "harness/capture/runtime/registry.hpp"

namespace kerndiff::runtime {
namespace {

struct PrimaryContexts {
  std::map<int, CUcontext> retained;
  /// Other threads may still have a context that was reset, and must get its successor.
  std::map<CUcontext, int> reset;
};

thread_local int chosen_device = 0;

CUcontext current_context() {
  initialize_driver();
  CUcontext context = nullptr;
  DRIVER(cuCtxGetCurrent)(&context);
  return context;
}

void use_primary_context(int device) {
  const auto lock = lock_state();
  auto& primaries = global<PrimaryContexts>();
  const bool is_new = !primaries.retained.contains(device);
  if (is_new) {
    CUcontext context = nullptr;
    DRIVER(cuDevicePrimaryCtxRetain)(&context, device_at(device));
    primaries.retained[device] = context;
    primaries.reset.erase(context);
  }
  DRIVER(cuCtxSetCurrent)(primaries.retained[device]);
  chosen_device = device;
  if (is_new) {
    restore_managed_variables();
  }
}

void set_device_flags(int device, unsigned flags) {
  require((flags & ~cudaDeviceMask) == 0);
  // Host memory can always be mapped, and a primary context takes no flag for that.
  DRIVER(cuDevicePrimaryCtxSetFlags)(device_at(device), flags & ~cudaDeviceMapHost);
}

}  // namespace

void initialize_driver() {
  static const CUresult result = DRIVER(cuInit).result(0);
  check(result);
}

CUdevice device_at(int ordinal) {
  initialize_driver();
  CUdevice device = 0;
  DRIVER(cuDeviceGet)(&device, ordinal);
  return device;
}

int device_attribute(CUdevice_attribute attribute, int device) {
  int value = 0;
  DRIVER(cuDeviceGetAttribute)(&value, attribute, device_at(device));
  return value;
}

int current_device() {
  CUcontext context = current_context();
  if (context == nullptr) {
    return chosen_device;
  }
  const auto lock = lock_state();
  const auto& reset = global<PrimaryContexts>().reset;
  if (reset.contains(context)) {
    return reset.at(context);
  }
  CUdevice device = 0;
  DRIVER(cuCtxGetDevice)(&device);
  return device;
}

void activate_context() {
  CUcontext context = current_context();
  const auto lock = lock_state();
  if (context == nullptr || global<PrimaryContexts>().reset.contains(context)) {
    use_primary_context(current_device());
  }
}

ContextId current_context_id() {
  ContextId id = 0;
  DRIVER(cuCtxGetId)(current_context(), &id);
  return id;
}

extern "C" {

cudaError_t cudaSetDevice(int device) {
  return guarded([&] { use_primary_context(device); });
}

cudaError_t cudaGetDevice(int* device) {
  return guarded([&] { required(device) = current_device(); });
}

cudaError_t cudaSetValidDevices(int* devices, int count) {
  return guarded([&] {
    require(count == 0 || (count > 0 && devices != nullptr));
    for (int index = 0; index < count; ++index) {
      device_at(devices[index]);
    }
    chosen_device = count > 0 ? devices[0] : 0;
  });
}

cudaError_t cudaInitDevice(int device, unsigned device_flags, unsigned flags) {
  return guarded([&] {
    require((flags & ~cudaInitDeviceFlagsAreValid) == 0);
    if (flags != 0) {
      set_device_flags(device, device_flags);
    }
    CUcontext context = current_context();
    const int chosen = chosen_device;
    use_primary_context(device);
    chosen_device = chosen;
    DRIVER(cuCtxSetCurrent)(context);
  });
}

cudaError_t cudaSetDeviceFlags(unsigned flags) {
  return guarded([&] { set_device_flags(current_device(), flags); });
}

cudaError_t cudaGetDeviceFlags(unsigned* flags) {
  return in_context([&] {
    DRIVER(cuCtxGetFlags)(&required(flags));
    *flags |= cudaDeviceMapHost;
  });
}

cudaError_t cudaDeviceReset() {
  return guarded([&] {
    const int device = current_device();
    use_primary_context(device);
    // Host functions must finish before the lock is taken. A fault is what a reset is for.
    DRIVER(cuCtxSynchronize).result();
    const auto lock = lock_state();
    auto& primaries = global<PrimaryContexts>();
    forget_modules(current_context_id());
    forget_graph_memory(device);
    DRIVER(cuCtxSetCurrent)(nullptr);
    DRIVER(cuDevicePrimaryCtxReset)(device_at(device));
    DRIVER(cuDevicePrimaryCtxRelease).result(device_at(device));
    primaries.reset[primaries.retained[device]] = device;
    primaries.retained.erase(device);
    clear_last_error();
  });
}

}  // extern "C"
}  // namespace kerndiff::runtime
