// The exports for events.

#include <chrono>

#include "harness/emulator/driver/state.hpp"

using namespace kerndiff::emulator;

namespace {

/// On a GPU the launch before would still be running, so this leaves its fault to the next wait.
void record_event(CUevent event, CUcontext context) {
  Event& found = driver().events.at(event);
  require(found.context == context, "the event belongs to another context",
          CUDA_ERROR_INVALID_HANDLE);
  found.time = std::chrono::steady_clock::now();
}

}  // namespace

CUresult cuEventCreate(CUevent* event, unsigned flags) {
  return in_context([&](Context& context) {
    constexpr unsigned known =
        CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING | CU_EVENT_INTERPROCESS;
    require((flags & ~known) == 0, "an event has no such flags");
    require((flags & CU_EVENT_INTERPROCESS) == 0 || (flags & CU_EVENT_DISABLE_TIMING) != 0,
            "an event for other processes cannot keep time");
    not_null(event);
    *event = driver().events.add({.context = context.handle, .flags = flags}).handle;
  });
}

CUresult cuEventDestroy(CUevent event) {
  return in_driver([&] { driver().events.erase(event); });
}

KERNDIFF_PER_THREAD(_ptsz, cuEventRecordWithFlags)(CUevent event, CUstream stream, unsigned flags) {
  return in_driver([&] {
    require(flags <= CU_EVENT_RECORD_EXTERNAL, "a record has no such flags");
    record_event(event, find_stream(stream).context);
  });
}

KERNDIFF_PER_THREAD(_ptsz, cuEventRecord)(CUevent event, CUstream stream) {
  return cuEventRecordWithFlags(event, stream, CU_EVENT_RECORD_DEFAULT);
}

CUresult cuCtxRecordEvent(CUcontext context, CUevent event) {
  return in_driver([&] { record_event(event, usable_context(context).handle); });
}

CUresult cuEventSynchronize(CUevent event) {
  return on_event(event, [](Event&) {});
}

CUresult cuEventQuery(CUevent event) {
  return cuEventSynchronize(event);
}

KERNDIFF_PER_THREAD(_ptsz, cuStreamWaitEvent)(CUstream stream, CUevent event, unsigned flags) {
  return on_stream(stream, [&] {
    require(flags <= CU_EVENT_WAIT_EXTERNAL, "a wait has no such flags");
    driver().events.at(event);
  });
}

CUresult cuCtxWaitEvent(CUcontext context, CUevent event) {
  return in_context(context, [&](Context&) { driver().events.at(event); });
}

CUresult cuEventElapsedTime(float* milliseconds, CUevent start, CUevent end) {
  return on_event(end, [&](const Event& last) {
    const Event& first = driver().events.at(start);
    require(first.time && last.time && ((first.flags | last.flags) & CU_EVENT_DISABLE_TIMING) == 0,
            "an event has not been recorded, or keeps no time", CUDA_ERROR_INVALID_HANDLE);
    *not_null(milliseconds) =
        std::chrono::duration<float, std::milli>(*last.time - *first.time).count();
  });
}
