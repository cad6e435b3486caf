#include "harness/capture/runtime/stream_capture.hpp"

namespace kerndiff::runtime {
namespace {

/// The stream for a call that no graph can hold.
CUstream uncaptured(cudaStream_t stream) {
  forbid_capture(resolved(stream));
  return resolved(stream);
}

}  // namespace

extern "C" {

cudaError_t cudaStreamCreate(cudaStream_t* stream) {
  return cudaStreamCreateWithFlags(stream, cudaStreamDefault);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t* stream, unsigned flags) {
  return in_context([&] { DRIVER(cuStreamCreate)(stream, flags); });
}

cudaError_t cudaStreamCreateWithPriority(cudaStream_t* stream, unsigned flags, int priority) {
  return in_context([&] { DRIVER(cuStreamCreateWithPriority)(stream, flags, priority); });
}

cudaError_t cudaStreamDestroy(cudaStream_t stream) {
  return in_context([&] {
    forget_stream(stream);
    DRIVER(cuStreamDestroy)(stream);
  });
}

cudaError_t cudaStreamGetPriority(cudaStream_t stream, int* priority) {
  return in_context([&] { DRIVER(cuStreamGetPriority)(resolved(stream), priority); });
}

cudaError_t cudaStreamGetFlags(cudaStream_t stream, unsigned* flags) {
  return in_context([&] { DRIVER(cuStreamGetFlags)(resolved(stream), flags); });
}

cudaError_t cudaStreamGetId(cudaStream_t stream, unsigned long long* id) {
  return in_context([&] { DRIVER(cuStreamGetId)(resolved(stream), id); });
}

cudaError_t cudaStreamGetDevice(cudaStream_t stream, int* device) {
  return in_context([&] { DRIVER(cuStreamGetDevice)(resolved(stream), device); });
}

cudaError_t cudaStreamGetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   cudaLaunchAttributeValue* value) {
  return in_context([&] { DRIVER(cuStreamGetAttribute)(resolved(stream), attribute, value); });
}

cudaError_t cudaStreamSetAttribute(cudaStream_t stream, cudaLaunchAttributeID attribute,
                                   const cudaLaunchAttributeValue* value) {
  return in_context([&] { DRIVER(cuStreamSetAttribute)(resolved(stream), attribute, value); });
}

cudaError_t cudaStreamCopyAttributes(cudaStream_t destination, cudaStream_t source) {
  return in_context(
      [&] { DRIVER(cuStreamCopyAttributes)(resolved(destination), resolved(source)); });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return in_context([&] { DRIVER(cuStreamSynchronize)(uncaptured(stream)); });
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  return in_context([&] { DRIVER(cuStreamQuery)(uncaptured(stream)); });
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void* pointer, size_t size,
                                     unsigned flags) {
  return in_context(
      [&] { DRIVER(cuStreamAttachMemAsync)(uncaptured(stream), pointer, size, flags); });
}

cudaError_t cudaStreamAddCallback(cudaStream_t stream, cudaStreamCallback_t callback, void* data,
                                  unsigned flags) {
  return in_context([&] {
    // The two types differ only in the enum of the status.
    const auto for_driver = std::bit_cast<CUstreamCallback>(callback);
    DRIVER(cuStreamAddCallback)(uncaptured(stream), for_driver, data, flags);
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void* data) {
  return in_context([&] { submit(checked(HostCall{function, data}), resolved(stream)); });
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned flags) {
  return in_context([&] {
    require(flags <= cudaEventWaitExternal);
    if (flags == cudaEventWaitExternal || !capture_event_wait(event, resolved(stream))) {
      submit(EventWait{event}, resolved(stream));
    }
  });
}

cudaError_t cudaEventCreate(cudaEvent_t* event) {
  return cudaEventCreateWithFlags(event, cudaEventDefault);
}

cudaError_t cudaEventCreateWithFlags(cudaEvent_t* event, unsigned flags) {
  return in_context([&] { DRIVER(cuEventCreate)(event, flags); });
}

cudaError_t cudaEventDestroy(cudaEvent_t event) {
  return in_context([&] {
    forget_event(event);
    DRIVER(cuEventDestroy)(event);
  });
}

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return cudaEventRecordWithFlags(event, stream, cudaEventRecordDefault);
}

cudaError_t cudaEventRecordWithFlags(cudaEvent_t event, cudaStream_t stream, unsigned flags) {
  return in_context([&] {
    require(flags <= cudaEventRecordExternal);
    if (flags == cudaEventRecordExternal || !capture_event_record(event, resolved(stream))) {
      submit(EventRecord{event}, resolved(stream));
    }
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  return in_context([&] {
    forbid_captured_event(event);
    DRIVER(cuEventQuery)(event);
  });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return in_context([&] {
    forbid_captured_event(event);
    DRIVER(cuEventSynchronize)(event);
  });
}

cudaError_t cudaEventElapsedTime(float* milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return in_context([&] { DRIVER(cuEventElapsedTime)(milliseconds, start, end); });
}

}  // extern "C"
}  // namespace kerndiff::runtime
