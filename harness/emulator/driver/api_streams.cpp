// The exports for streams. All work is over when its call returns, so a stream has nothing to wait
// for and only reports its context's errors.

#include <algorithm>

#include "harness/emulator/driver/device.hpp"
#include "harness/emulator/driver/state.hpp"

using namespace kerndiff::emulator;

namespace {

int clamped_priority(int priority) {
  return std::clamp(priority, greatest_priority, least_priority);
}

void check_stream_attribute(CUstreamAttrID attribute) {
  require(attribute == CU_STREAM_ATTRIBUTE_ACCESS_POLICY_WINDOW ||
              attribute == CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY ||
              attribute == CU_STREAM_ATTRIBUTE_PRIORITY ||
              attribute == CU_STREAM_ATTRIBUTE_MEM_SYNC_DOMAIN_MAP ||
              attribute == CU_STREAM_ATTRIBUTE_MEM_SYNC_DOMAIN,
          "a stream has no such attribute");
}

}  // namespace

CUresult cuStreamCreateWithPriority(CUstream* stream, unsigned flags, int priority) {
  return in_context([&](Context& context) {
    require(flags <= CU_STREAM_NON_BLOCKING, "a stream has no such flags");
    not_null(stream);
    *stream =
        driver()
            .streams
            .add(
                {.context = context.handle, .flags = flags, .priority = clamped_priority(priority)})
            .handle;
  });
}

CUresult cuStreamCreate(CUstream* stream, unsigned flags) {
  return cuStreamCreateWithPriority(stream, flags, 0);
}

CUresult cuStreamDestroy(CUstream stream) {
  return on_stream(stream, [&] { driver().streams.erase(stream); });
}

KERNDIFF_PER_THREAD(_ptsz, cuStreamSynchronize)(CUstream stream) {
  return on_stream(stream, [] {});
}

KERNDIFF_PER_THREAD(_ptsz, cuStreamQuery)(CUstream stream) {
  return cuStreamSynchronize(stream);
}

KERNDIFF_PER_THREAD(_ptsz, cuStreamGetPriority)(CUstream stream, int* priority) {
  return in_driver([&] { *not_null(priority) = find_stream(stream).priority; });
}

KERNDIFF_PER_THREAD(_ptsz, cuStreamGetFlags)(CUstream stream, unsigned* flags) {
  return in_driver([&] { *not_null(flags) = find_stream(stream).flags; });
}

KERNDIFF_PER_THREAD(_ptsz, cuStreamGetId)(CUstream stream, unsigned long long* id) {
  return in_driver(
      [&] { *not_null(id) = reinterpret_cast<std::uintptr_t>(find_stream(stream).handle); });
}

KERNDIFF_PER_THREAD(_ptsz, cuStreamGetDevice)(CUstream stream, CUdevice* device) {
  return in_driver([&] {
    find_stream(stream);
    *not_null(device) = 0;
  });
}

KERNDIFF_PER_THREAD(_ptsz, cuStreamGetCtx_v2)
(CUstream stream, CUcontext* context, CUgreenCtx* green_context) {
  return in_driver([&] {
    set_if_wanted(context, find_stream(stream).context);
    set_if_wanted(green_context, nullptr);
  });
}

KERNDIFF_PER_THREAD(_ptsz, cuStreamGetCtx)(CUstream stream, CUcontext* context) {
  return in_driver([&] { *not_null(context) = find_stream(stream).context; });
}

KERNDIFF_PER_THREAD(_ptsz, cuStreamGetAttribute)
(CUstream stream, CUstreamAttrID attribute, CUstreamAttrValue* value) {
  return on_stream(stream, [&](Stream& found, Context&) {
    check_stream_attribute(attribute);
    const bool is_set = found.attributes.contains(attribute);
    *not_null(value) = is_set ? found.attributes[attribute] : CUstreamAttrValue{};
    if (attribute == CU_STREAM_ATTRIBUTE_PRIORITY) {
      value->priority = found.priority;
    } else if (attribute == CU_STREAM_ATTRIBUTE_SYNCHRONIZATION_POLICY && !is_set) {
      value->syncPolicy = CU_SYNC_POLICY_AUTO;
    }
  });
}

KERNDIFF_PER_THREAD(_ptsz, cuStreamSetAttribute)
(CUstream stream, CUstreamAttrID attribute, const CUstreamAttrValue* value) {
  return on_stream(stream, [&](Stream& found, Context&) {
    check_stream_attribute(attribute);
    if (attribute == CU_STREAM_ATTRIBUTE_PRIORITY) {
      found.priority = clamped_priority(not_null(value)->priority);
    } else {
      found.attributes[attribute] = *not_null(value);
    }
  });
}

KERNDIFF_PER_THREAD(_ptsz, cuStreamCopyAttributes)(CUstream to, CUstream from) {
  return on_stream(to, [&](Stream& found, Context&) {
    const Stream& source = find_stream(from);
    found.priority = source.priority;
    found.attributes = source.attributes;
  });
}

/// The client's function runs in the calling thread, and without the lock, since it may wait for
/// another thread that makes calls.
KERNDIFF_PER_THREAD(_ptsz, cuLaunchHostFunc)(CUstream stream, CUhostFn function, void* data) {
  const CUresult result = on_stream(stream, [&] { not_null(function); });
  if (result == CUDA_SUCCESS) {
    function(data);
  }
  return result;
}

KERNDIFF_PER_THREAD(_ptsz, cuStreamAddCallback)
(CUstream stream, CUstreamCallback callback, void* data, unsigned flags) {
  // On a GPU the launch before would still be running, so its fault goes to the callback.
  CUresult status = CUDA_SUCCESS;
  const CUresult result = in_driver([&] {
    require(flags == 0 && callback != nullptr, "a callback needs a function, and takes no flags");
    status = usable_context(find_stream(stream).context).deferred.code;
  });
  if (result == CUDA_SUCCESS) {
    callback(stream, status, data);
  }
  return result;
}

/// The emulator has no graphs, so no stream is ever captured.
KERNDIFF_PER_THREAD(_ptsz, cuStreamIsCapturing)(CUstream stream, CUstreamCaptureStatus* status) {
  return in_driver([&] {
    find_stream(stream);
    *not_null(status) = CU_STREAM_CAPTURE_STATUS_NONE;
  });
}

KERNDIFF_PER_THREAD(_ptsz, cuStreamGetCaptureInfo)
(CUstream stream, CUstreamCaptureStatus* status, cuuint64_t*, CUgraph*, const CUgraphNode**,
 const CUgraphEdgeData**, std::size_t*) {
  return cuStreamIsCapturing(stream, status);
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode* mode) {
  return in_driver([&] {
    require(*not_null(mode) <= CU_STREAM_CAPTURE_MODE_RELAXED, "there is no such mode");
    std::swap(*mode, this_thread().capture_mode);
  });
}
