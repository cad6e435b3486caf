#pragma once

// All work is over when the call that asks for it returns. So a stream has nothing to wait for, and
// an event is the moment of a call.

#include <cuda.h>
#include <chrono>
#include <cstdint>
#include <map>
#include <optional>

#include "harness/emulator/machine/launch.hpp"

namespace kerndiff::emulator {

struct Stream {
  CUstream handle = nullptr;
  CUcontext context = nullptr;
  unsigned flags = CU_STREAM_DEFAULT;
  int priority = 0;
  /// Other than the priority. They are hints, which are only kept.
  std::map<CUstreamAttrID, CUstreamAttrValue> attributes;
};

struct Event {
  CUevent handle = nullptr;
  CUcontext context = nullptr;
  unsigned flags = CU_EVENT_DEFAULT;
  std::optional<std::chrono::steady_clock::time_point> time;
};

/// A context's own state. Its modules, buffers, streams and events are in the driver's tables.
struct Context {
  CUcontext handle = nullptr;
  /// Given when it is first asked for, and another after each reset.
  std::uint64_t id = 0;
  unsigned flags = 0;
  /// The creation, and each cuCtxAttach or cuDevicePrimaryCtxRetain. Without any it is unusable.
  unsigned holders = 0;
  /// False for the primary context from a reset until its next use.
  bool is_active = false;

  DeviceLimits limits;
  /// Those that change nothing on the emulator.
  std::map<CUlimit, std::uint64_t> idle_limits{{CU_LIMIT_DEV_RUNTIME_SYNC_DEPTH, 2},
                                               {CU_LIMIT_DEV_RUNTIME_PENDING_LAUNCH_COUNT, 2048},
                                               {CU_LIMIT_MAX_L2_FETCH_GRANULARITY, 64},
                                               {CU_LIMIT_PERSISTING_L2_CACHE_SIZE, 0}};
  CUfunc_cache cache_config = CU_FUNC_CACHE_PREFER_NONE;

  /// By the number of their thread, or 0 for the legacy stream. Each is made when it is first used.
  std::map<std::uint64_t, CUstream> default_streams;
  /// The module that each library has become here.
  std::map<CUlibrary, CUmodule> library_modules;

  /// What a launch has left for the next call to return. A fault stays for good. A missing feature
  /// is returned once, since it has damaged nothing.
  Outcome deferred;
};

}  // namespace kerndiff::emulator
