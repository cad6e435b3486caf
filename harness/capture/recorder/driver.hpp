#pragma once

// The driver behind the recorder, which is loaded at the first call.

#include <cuda.h>

#include <string>
#include <string_view>

namespace kerndiff::capture {

/// Null if the driver lacks it.
void* driver_function(const char* name);

bool is_emulated();

/// The emulator's line on why the latest call failed. It is empty on a real driver.
std::string emulator_message();

/// Prints "kerndiff: TEXT" as one line of stderr.
void print_line(std::string_view text);

/// Prints such a line after all that the program has printed, and ends the process.
[[noreturn]] void stop(std::string_view text);

template <class Function>
struct DriverFunction;

/// A call of the recorder's own, which no hook sees.
template <class... Values>
struct DriverFunction<CUresult(Values...)> {
  void* function;

  CUresult operator()(Values... values) const {
    return function == nullptr ? CUDA_ERROR_NOT_SUPPORTED
                               : reinterpret_cast<CUresult (*)(Values...)>(function)(values...);
  }
};

}  // namespace kerndiff::capture

#define KERNDIFF_QUOTED(name) #name
/// Goes by the name that cuda.h gives to the function, such as cuMemAlloc_v2 for cuMemAlloc.
#define KERNDIFF_DRIVER(name)                                                                    \
  ::kerndiff::capture::DriverFunction<decltype(name)> {                                          \
    [] {                                                                                         \
      static void* const resolved = ::kerndiff::capture::driver_function(KERNDIFF_QUOTED(name)); \
      return resolved;                                                                           \
    }()                                                                                          \
  }
