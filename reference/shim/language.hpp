#pragma once

// CUDA's keywords, and the few parts of the C and C++ libraries that NVRTC provides.

#include <initializer_list>
#include <new>

#include "traits.hpp"

// These two stay in the preprocessed text, where kerndiff rewrites their declarations.
#define __global__ __global__
#define __shared__ __shared__

#define __device__
#define __host__
#define __constant__
#define __managed__
#define __grid_constant__
#define __launch_bounds__(...)
#define __cluster_dims__(...)
#define __maxnreg__(...)
#define __inline_hint__
#define __forceinline__
#define __noinline__ __attribute__((noinline))
#define __align__(bytes) __attribute__((aligned(bytes)))
#define __builtin_align__(bytes) __align__(bytes)

#define alloca(bytes) __builtin_alloca(bytes)

#ifndef NULL
#define NULL __null
#endif

using size_t = std::size_t;
using ptrdiff_t = std::ptrdiff_t;
using clock_t = long;

extern "C" {
void* memcpy(void* to, const void* from, size_t bytes) noexcept;
void* memset(void* to, int byte, size_t bytes) noexcept;
void* malloc(size_t bytes) noexcept;
void free(void* memory) noexcept;
}

/// CUDA's printf returns the number of its arguments.
template <class... Values>
int printf(const char* format, Values... values) {
  if (format == nullptr) {
    return -1;
  }
  kerndiff::runtime::print(format, values...);
  return static_cast<int>(sizeof...(Values));
}

[[noreturn]] inline void __trap() {
  kerndiff::runtime::trap();
}

// A broken promise is undefined behaviour, which the sanitizers' build then reports.
inline void __assume([[maybe_unused]] bool promise) {
#ifdef __SANITIZE_ADDRESS__
  if (!promise) {
    __builtin_unreachable();
  }
#endif
}
#ifndef __clang__
inline void __builtin_assume(bool promise) {
  __assume(promise);
}
#endif

inline unsigned __isShared(const void* address) {
  return kerndiff::runtime::is_shared(address) ? 1 : 0;
}

// A cache hint changes no value.
#define KERNDIFF_LOAD(name)          \
  template <class Value>             \
  Value name(const Value* address) { \
    return *address;                 \
  }
#define KERNDIFF_STORE(name)                                        \
  template <class Value>                                            \
  void name(Value* address, kerndiff::shim::Exactly<Value> value) { \
    *address = value;                                               \
  }

KERNDIFF_LOAD(__ldg)
KERNDIFF_LOAD(__ldca)
KERNDIFF_LOAD(__ldcg)
KERNDIFF_LOAD(__ldcs)
KERNDIFF_LOAD(__ldcv)
KERNDIFF_LOAD(__ldlu)
KERNDIFF_STORE(__stcg)
KERNDIFF_STORE(__stcs)
KERNDIFF_STORE(__stwb)
KERNDIFF_STORE(__stwt)

namespace kerndiff {
namespace standard {

template <class Type>
struct remove_reference {
  using type = Type;
};

template <class Type>
struct remove_reference<Type&> : remove_reference<Type> {};

template <class Type>
struct remove_reference<Type&&> : remove_reference<Type> {};

template <class Type>
constexpr typename remove_reference<Type>::type&& move(Type&& value) noexcept {
  return static_cast<typename remove_reference<Type>::type&&>(value);
}

template <class Type>
constexpr Type&& forward(typename remove_reference<Type>::type& value) noexcept {
  return static_cast<Type&&>(value);
}

template <class Type>
constexpr Type&& forward(typename remove_reference<Type>::type&& value) noexcept {
  return static_cast<Type&&>(value);
}

}  // namespace standard
}  // namespace kerndiff

// Names that arrive by a using-directive give way to the real ones, should <utility> follow.
namespace std {
using namespace kerndiff::standard;  // NOLINT(bugprone-std-namespace-modification)
}
