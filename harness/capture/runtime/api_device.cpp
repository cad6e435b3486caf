#include "harness/capture/runtime/context.hpp"
#include "harness/capture/runtime/releases.hpp"
#include "harness/capture/runtime/stream_capture.hpp"

namespace kerndiff::runtime {
namespace {

/// Peer access is between contexts, and the runtime's are the primary ones.
template <typename Use>
void with_peer_context(int device, const Use& use) {
  CUcontext context = nullptr;
  DRIVER(cuDevicePrimaryCtxRetain)(&context, device_at(device));
  const CUresult result = use(context);
  if (result != CUDA_SUCCESS) {
    DRIVER(cuDevicePrimaryCtxRelease)(device_at(device));
  }
  check(result);
}

// NOLINTBEGIN(readability-identifier-naming): their header is not in the runtime's wheel.
extern "C" CUresult cuProfilerStart();
extern "C" CUresult cuProfilerStop();
// NOLINTEND(readability-identifier-naming)

}  // namespace

extern "C" {

cudaError_t cudaGetDeviceCount(int* count) {
  return guarded([&] {
    required(count) = 0;
    initialize_driver();
    DRIVER(cuDeviceGetCount)(count);
  });
}

cudaError_t cudaDeviceGetAttribute(int* value, cudaDeviceAttr attribute, int device) {
  return guarded([&] {
    required(value) = device_attribute(static_cast<CUdevice_attribute>(attribute), device);
  });
}

cudaError_t cudaDeviceGetPCIBusId(char* text, int length, int device) {
  return guarded([&] { DRIVER(cuDeviceGetPCIBusId)(text, length, device_at(device)); });
}

cudaError_t cudaDeviceGetByPCIBusId(int* device, const char* text) {
  return guarded([&] {
    initialize_driver();
    DRIVER(cuDeviceGetByPCIBusId)(device, text);
  });
}

cudaError_t cudaDeviceSynchronize() {
  return in_context([&] {
    forbid_unsafe_call();
    DRIVER(cuCtxSynchronize)();
  });
}

cudaError_t cudaDeviceGetLimit(size_t* value, cudaLimit limit) {
  return in_context([&] { DRIVER(cuCtxGetLimit)(value, limit); });
}

cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t value) {
  return in_context([&] { DRIVER(cuCtxSetLimit)(limit, value); });
}

cudaError_t cudaDeviceGetCacheConfig(cudaFuncCache* config) {
  return in_context([&] { DRIVER(cuCtxGetCacheConfig)(config); });
}

cudaError_t cudaDeviceSetCacheConfig(cudaFuncCache config) {
  return in_context([&] { DRIVER(cuCtxSetCacheConfig)(config); });
}

cudaError_t cudaDeviceGetSharedMemConfig(cudaSharedMemConfig* config) {
  return in_context([&] { DRIVER(cuCtxGetSharedMemConfig)(config); });
}

cudaError_t cudaDeviceSetSharedMemConfig(cudaSharedMemConfig config) {
  return in_context([&] { DRIVER(cuCtxSetSharedMemConfig)(config); });
}

cudaError_t cudaDeviceGetStreamPriorityRange(int* least, int* greatest) {
  return in_context([&] { DRIVER(cuCtxGetStreamPriorityRange)(least, greatest); });
}

cudaError_t cudaCtxResetPersistingL2Cache() {
  return in_context([&] { DRIVER(cuCtxResetPersistingL2Cache)(); });
}

cudaError_t cudaDeviceCanAccessPeer(int* can_access, int device, int peer) {
  return guarded(
      [&] { DRIVER(cuDeviceCanAccessPeer)(can_access, device_at(device), device_at(peer)); });
}

cudaError_t cudaDeviceGetP2PAttribute(int* value, cudaDeviceP2PAttr attribute, int source,
                                      int destination) {
  return guarded([&] {
    DRIVER(cuDeviceGetP2PAttribute)(value, attribute, device_at(source), device_at(destination));
  });
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags) {
  return in_context([&] {
    require(peer != current_device(), cudaErrorInvalidDevice);
    with_peer_context(peer, [&](CUcontext context) {
      return DRIVER(cuCtxEnablePeerAccess).result(context, flags);
    });
  });
}

cudaError_t cudaDeviceDisablePeerAccess(int peer) {
  return in_context([&] {
    with_peer_context(
        peer, [](CUcontext context) { return DRIVER(cuCtxDisablePeerAccess).result(context); });
  });
}

cudaError_t cudaProfilerStart() {
  return in_context([&] { DRIVER(cuProfilerStart)(); });
}

cudaError_t cudaProfilerStop() {
  return in_context([&] { DRIVER(cuProfilerStop)(); });
}

cudaError_t cudaDriverGetVersion(int* version) {
  return guarded([&] { DRIVER(cuDriverGetVersion)(version); });
}

cudaError_t cudaRuntimeGetVersion(int* version) {
  return guarded([&] { required(version) = runtime_version; });
}

cudaError_t cudaGetDriverEntryPointByVersion(const char* name, void** function, unsigned version,
                                             unsigned long long flags,
                                             cudaDriverEntryPointQueryResult* status) {
  return guarded([&] {
    initialize_driver();
    if (flags == cudaEnableDefault && default_stream != nullptr) {
      flags = cudaEnablePerThreadDefaultStream;
    }
    DRIVER(cuGetProcAddress)(name, function, version, flags, status);
  });
}

cudaError_t cudaGetDriverEntryPoint(const char* name, void** function, unsigned long long flags,
                                    cudaDriverEntryPointQueryResult* status) {
  return cudaGetDriverEntryPointByVersion(name, function, runtime_version, flags, status);
}

}  // extern "C"
}  // namespace kerndiff::runtime
