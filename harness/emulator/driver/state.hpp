#pragma once

// What the exported calls share. No exception gets past them, and they are for one thread at a
// time.

#include <cuda.h>
#include <functional>
#include <list>
#include <vector>

#include "harness/emulator/driver/context.hpp"
#include "harness/emulator/error.hpp"

namespace kerndiff::emulator {

struct DriverState {
  bool is_initialized = false;
  std::list<Context> contexts;
  Context* primary = nullptr;
  unsigned retain_count = 0;
  /// The last is the current one.
  std::vector<Context*> stack;
  Outcome latest;
};

extern DriverState driver;

template <class T>
T* not_null(T* pointer) {
  if (pointer == nullptr) {
    throw Error(CUDA_ERROR_INVALID_VALUE, "a pointer argument is null");
  }
  return pointer;
}

/// Turns a failure into its code, and makes it the report.
CUresult guarded(const std::function<void()>& action);

CUresult on_device(CUdevice device, const std::function<void()>& action);

/// An error from an earlier launch comes first, and leaves that launch's report as it is.
CUresult in_context(const std::function<void(Context&)>& action);

}  // namespace kerndiff::emulator
