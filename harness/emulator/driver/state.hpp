#pragma once

// What the exported calls share. No exception gets past them, and one lock lets one of them run at
// a time. Nothing here is destroyed at exit, so static destructors may still make calls.

#include <cuda.h>
#include <concepts>
#include <cstdint>
#include <vector>

#include "harness/emulator/driver/code.hpp"
#include "harness/emulator/driver/context.hpp"
#include "harness/emulator/driver/handles.hpp"
#include "harness/emulator/driver/memory.hpp"
#include "harness/emulator/error.hpp"

/// Starts the definition of a call, and exports it too under the name that programs with per-thread
/// default streams use. No stream waits for another, so the two need not differ.
#define KERNDIFF_PER_THREAD(suffix, name) KERNDIFF_PER_THREAD_EXPANDED(suffix, name)
#define KERNDIFF_PER_THREAD_EXPANDED(suffix, name)                      \
  extern "C" decltype(name) name##suffix __attribute__((alias(#name))); \
  CUresult name

namespace kerndiff::emulator {

struct DriverState {
  Memory memory;
  Code code{memory};
  Handles<CUcontext, Context> contexts{"context", CUDA_ERROR_INVALID_CONTEXT};
  Handles<CUstream, Stream> streams{"stream"};
  Handles<CUevent, Event> events{"event"};
  /// Its handle stays the same when it is released or reset.
  Context& primary = contexts.add({});
};

struct ThreadState {
  /// From 1.
  std::uint64_t number = 0;
  /// The last is the current one.
  std::vector<CUcontext> contexts;
  Outcome latest;
  CUstreamCaptureMode capture_mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
};

/// Only for the actions below, which hold the lock.
DriverState& driver();
ThreadState& this_thread();

void initialize();

/// A callable that outlives the call that it is passed to. Unlike std::function it allocates
/// nothing, and takes little time to compile for each of some hundred lambdas.
template <class... Arguments>
class Action {
 public:
  template <std::invocable<Arguments...> Callable>
  Action(const Callable& callable)
      : callable_(&callable), call_([](const void* erased, Arguments... arguments) {
          (*static_cast<const Callable*>(erased))(arguments...);
        }) {}

  void operator()(Arguments... arguments) const { call_(callable_, arguments...); }

 private:
  const void* callable_;
  void (*call_)(const void*, Arguments...);
};

/// Turns a failure into its code, and makes it the report. It alone takes no lock.
CUresult guarded(Action<> action);

CUresult on_device(CUdevice device, Action<> action);
inline CUresult in_driver(Action<> action) {
  return on_device(0, action);
}

/// In these, an error from an earlier launch comes first, with that launch's report. A null context
/// is the current one.
CUresult in_context(CUcontext context, Action<Context&> action);
inline CUresult in_context(Action<Context&> action) {
  return in_context(nullptr, action);
}
CUresult on_stream(CUstream stream, Action<Stream&, Context&> action);
CUresult on_stream(CUstream stream, Action<> action);
CUresult on_event(CUevent event, Action<Event&> action);

/// Each of these throws Error, and leaves a deferred error where it is.
Context& usable_context(CUcontext context = nullptr);
Stream& find_stream(CUstream stream);
void require(bool condition, const char* complaint, CUresult code = CUDA_ERROR_INVALID_VALUE);

template <class T>
T* not_null(T* pointer) {
  require(pointer != nullptr, "a pointer argument is null");
  return pointer;
}

/// For a result that the caller need not ask for.
template <class T, class Value>
void set_if_wanted(T* result, const Value& value) {
  if (result != nullptr) {
    *result = value;
  }
}

}  // namespace kerndiff::emulator
