#pragma once

// One thread runs at a time, so an atomic is a plain update and a fence orders nothing. Both tell
// the scheduler, because a thread may be waiting in a loop of them.

#include "traits.hpp"
#include "vectors.hpp"

namespace kerndiff {
namespace shim {

template <class Value>
Value noted_sum(const Value* address, Value old, Value value, Value sum) {
  runtime::note_addition(address, &old, &value, &sum, sizeof(Value));
  return sum;
}

template <class Value>
Value atomic_sum(const Value* address, Value old, Value value) {
  return noted_sum(address, old, value, static_cast<Value>(old + value));
}

inline bool is_subnormal(float value) {
  return value != 0 && __builtin_fabsf(value) < __FLT_MIN__;
}

/// A float's atomic addition flushes subnormals, except in shared memory.
inline float atomic_sum(const float* address, float old, float value) {
  const auto flushed = [address](float x) {
    return is_subnormal(x) && runtime::shared_rank(address) < 0 ? __builtin_copysignf(0, x) : x;
  };
  return noted_sum(address, old, value, flushed(flushed(old) + flushed(value)));
}

inline float2 atomic_sum(const float2* address, float2 old, float2 value) {
  return {atomic_sum(&address->x, old.x, value.x), atomic_sum(&address->y, old.y, value.y)};
}

inline float4 atomic_sum(const float4* address, float4 old, float4 value) {
  return {atomic_sum(&address->x, old.x, value.x), atomic_sum(&address->y, old.y, value.y),
          atomic_sum(&address->z, old.z, value.z), atomic_sum(&address->w, old.w, value.w)};
}

}  // namespace shim
}  // namespace kerndiff

#define KERNDIFF_ATOMIC(name, update)                                \
  template <class Value>                                             \
  Value name(Value* address, kerndiff::shim::Exactly<Value> value) { \
    kerndiff::runtime::pause();                                      \
    const Value old = *address;                                      \
    *address = (update);                                             \
    return old;                                                      \
  }

#define KERNDIFF_ATOMICS(scope)                                                      \
  KERNDIFF_ATOMIC(atomicAdd##scope, kerndiff::shim::atomic_sum(address, old, value)) \
  KERNDIFF_ATOMIC(atomicSub##scope, old - value)                                     \
  KERNDIFF_ATOMIC(atomicExch##scope, value)                                          \
  KERNDIFF_ATOMIC(atomicMin##scope, value < old ? value : old)                       \
  KERNDIFF_ATOMIC(atomicMax##scope, value > old ? value : old)                       \
  KERNDIFF_ATOMIC(atomicInc##scope, old >= value ? 0 : old + 1)                      \
  KERNDIFF_ATOMIC(atomicDec##scope, old == 0 || old > value ? value : old - 1)       \
  KERNDIFF_ATOMIC(atomicAnd##scope, (old & value))                                   \
  KERNDIFF_ATOMIC(atomicOr##scope, old | value)                                      \
  KERNDIFF_ATOMIC(atomicXor##scope, old ^ value)                                     \
  template <class Value>                                                             \
  Value atomicCAS##scope(Value* address, kerndiff::shim::Exactly<Value> expected,    \
                         kerndiff::shim::Exactly<Value> value) {                     \
    kerndiff::runtime::pause();                                                      \
    const Value old = *address;                                                      \
    *address = __builtin_memcmp(&old, &expected, sizeof(Value)) == 0 ? value : old;  \
    return old;                                                                      \
  }                                                                                  \
  inline void __threadfence##scope() {                                               \
    kerndiff::runtime::pause();                                                      \
  }

KERNDIFF_ATOMICS()
KERNDIFF_ATOMICS(_block)
KERNDIFF_ATOMICS(_system)

inline void __nanosleep(unsigned /*nanoseconds*/) {
  kerndiff::runtime::pause();
}
