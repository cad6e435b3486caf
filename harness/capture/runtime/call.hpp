#pragma once

// What every entry point is made of. Its body throws a failure, and `guarded` turns that into the
// result and the thread's last error:
//
//   cudaError_t cudaFreeHost(void* pointer) {
//     return in_context([&] { DRIVER(cuMemFreeHost)(pointer); });
//   }

#include <cuda.h>
#include <cuda_runtime_api.h>

#include <bit>
#include <mutex>
#include <type_traits>

#include "harness/capture/runtime/stop.hpp"

namespace kerndiff::runtime {

struct Failure {
  cudaError_t code;
};

inline void require(bool condition, cudaError_t code = cudaErrorInvalidValue) {
  if (!condition) {
    throw Failure{code};
  }
}

/// What a pointer argument points to, which must be something.
template <typename T>
T& required(T* pointer) {
  require(pointer != nullptr);
  return *pointer;
}

template <typename T, typename Value>
void set_if_wanted(T* result, const Value& value) {
  if (result != nullptr) {
    *result = value;
  }
}

/// The two APIs give a condition the same number.
inline void check(CUresult result) {
  require(result == CUDA_SUCCESS, static_cast<cudaError_t>(result));
}

/// The code for the exception that is being handled, which becomes the thread's last error.
cudaError_t record_failure() noexcept;
void clear_last_error();

template <typename Body>
cudaError_t guarded(const Body& body) noexcept {
  try {
    body();
    return cudaSuccess;
  } catch (...) {
    return record_failure();
  }
}

/// Guards all of the runtime's tables. It is never held while waiting for the device.
[[nodiscard]] std::unique_lock<std::recursive_mutex> lock_state();

/// The one T. It is never destroyed, because programs call CUDA from their static destructors.
template <typename T>
T& global() {
  static T* const value = new T();
  return *value;
}

/// The runtime's enums and structs have the values and layouts of the driver's.
template <typename To, typename From>
To as_driver_type(From value) {
  if constexpr (std::is_convertible_v<From, To> || std::is_enum_v<To>) {
    return static_cast<To>(value);
  } else {
    if constexpr (std::is_pointer_v<To>) {
      static_assert(sizeof(std::remove_pointer_t<To>) == sizeof(std::remove_pointer_t<From>));
    }
    return std::bit_cast<To>(value);
  }
}

template <typename Signature>
struct DriverFunction;

template <typename... Parameters>
struct DriverFunction<CUresult(Parameters...)> {
  void* address;

  template <typename... Arguments>
  CUresult result(Arguments... arguments) const {
    return reinterpret_cast<CUresult (*)(Parameters...)>(address)(
        as_driver_type<Parameters>(arguments)...);
  }

  template <typename... Arguments>
  void operator()(Arguments... arguments) const {
    check(result(arguments...));
  }
};

/// A function of the recorder, which lies beside this library.
void* driver_symbol(const char* name);

}  // namespace kerndiff::runtime

#define KERNDIFF_QUOTED(name) #name

/// The driver's function, in the version that cuda.h selects. Calling it throws its failure.
#define DRIVER(name)                                                                      \
  ([] {                                                                                   \
    static void* const bound = ::kerndiff::runtime::driver_symbol(KERNDIFF_QUOTED(name)); \
    return ::kerndiff::runtime::DriverFunction<decltype(name)>{bound};                    \
  }())
