#pragma once

#include "harness/capture/runtime/call.hpp"

namespace kerndiff::runtime {

void initialize_driver();

/// The driver's handle of a device, or cudaErrorInvalidDevice.
CUdevice device_at(int ordinal);

/// That of the thread's context if it has one, and otherwise the one that it would get.
int current_device();

int device_attribute(CUdevice_attribute attribute, int device);

/// Keeps the context that the thread has, even one from the driver API, and otherwise gives it the
/// device's primary context.
void activate_context();

/// Unlike a context's handle, this is never used again.
using ContextId = unsigned long long;
ContextId current_context_id();

template <typename Body>
cudaError_t in_context(const Body& body) noexcept {
  return guarded([&] {
    activate_context();
    body();
  });
}

/// What stream 0 means in the call that is running. The _ptsz and _ptds entry points change it.
inline thread_local cudaStream_t default_stream = nullptr;

/// The stream for the driver, with null as the one spelling of the legacy stream.
inline CUstream resolved(cudaStream_t stream) {
  if (stream == nullptr) {
    return default_stream;
  }
  return stream == cudaStreamLegacy ? nullptr : stream;
}

}  // namespace kerndiff::runtime
