#pragma once

// Every export of the recorder arrives as a Call. Most are passed on to the driver as they are, and
// a few go to a hook, which is a function of the Call and of as many arguments as it wants:
//
//   CUresult allocate(Call& call, const CUdeviceptr* address, std::size_t size) {
//     return call.proceed_then([&] { track({*address, size}); });
//   }

#include <cuda.h>

#include <array>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

namespace kerndiff::capture {

/// Room for the arguments of any driver function, by the System V convention for x86-64.
struct Arguments {
  std::array<std::uint64_t, 6> registers;
  std::array<double, 2> floats;
  std::array<std::uint64_t, 12> stack;
};

struct Call {
  /// The export, such as "cuLaunchKernel_ptsz".
  std::string_view name;
  /// The driver's own, or null if it has none.
  void* function = nullptr;
  const void* return_address = nullptr;
  Arguments arguments;

  /// For a function whose arguments are all integers or pointers.
  template <class Value>
  Value argument(std::size_t index) const {
    const std::size_t count = arguments.registers.size();
    const std::uint64_t word =
        index < count ? arguments.registers[index] : arguments.stack[index - count];
    if constexpr (std::is_pointer_v<Value>) {
      return reinterpret_cast<Value>(word);
    } else {
      return static_cast<Value>(word);
    }
  }

  void replace_argument(std::size_t index, const void* pointer) {
    arguments.registers.at(index) = reinterpret_cast<std::uint64_t>(pointer);
  }

  /// Calls the driver. If that is the emulator and it cannot do the work, this stops the program
  /// with a line that names the call, and `subject` too if there is one.
  CUresult proceed(std::string_view subject = "") const;

  /// The same, with something to do if the driver succeeds.
  template <class Action>
  CUresult proceed_then(const Action& action) const {
    const CUresult result = proceed();
    if (result == CUDA_SUCCESS) {
      action();
    }
    return result;
  }

  /// The same stream in a form that means the same to every function.
  CUstream explicit_stream(CUstream stream) const;
};

struct Hook {
  /// The export. Its twin for per-thread default streams has the same hook.
  std::string_view name;
  CUresult (*function)(Call&);
};

template <class... Values>
CUresult call_hook(CUresult (*function)(Call&, Values...), Call& call) {
  return [&]<std::size_t... index>(std::index_sequence<index...>) {
    return function(call, call.argument<Values>(index)...);
  }(std::index_sequence_for<Values...>());
}

template <auto function>
constexpr Hook hook(std::string_view name) {
  return {name, [](Call& call) { return call_hook(function, call); }};
}

std::span<const Hook> allocation_hooks();
std::span<const Hook> handle_hooks();
std::span<const Hook> launch_hooks();
std::span<const Hook> link_hooks();
std::span<const Hook> load_hooks();
std::span<const Hook> lookup_hooks();
std::span<const Hook> view_hooks();

}  // namespace kerndiff::capture
