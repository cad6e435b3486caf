#pragma once

// What the collective operations of cooperative groups and of CUB share.

#include "threads.hpp"

namespace kerndiff {
namespace shim {

/// One value from each thread of a group whose ranks are in a row. The group meets when this is
/// made and when it ends.
template <class Value>
class Gathered {
 public:
  template <class Group>
  Gathered(const Group& group, const Value& own) : group_(&group), meet_(meet<Group>) {
    // A thread writes only its own slot, and blocks run one after another.
    alignas(Value) static char slots[1024][sizeof(Value)];
    const unsigned rank = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    __builtin_memcpy(slots[rank], static_cast<const void*>(&own), sizeof(Value));
    values_ = reinterpret_cast<const Value*>(slots[rank - group.thread_rank()]);
    meet_(group_);
  }

  Gathered(const Gathered&) = delete;
  Gathered& operator=(const Gathered&) = delete;
  ~Gathered() { meet_(group_); }

  const Value& operator[](unsigned rank) const { return values_[rank]; }

 private:
  template <class Group>
  static void meet(const void* group) {
    static_cast<const Group*>(group)->sync();
  }

  const void* group_;
  void (*meet_)(const void*);
  const Value* values_;
};

// The bases of the libraries' own function objects.
struct Adds {};
struct Picks {};
struct CombinesBits {};

/// Whether each partial sum is exact, in whatever order.
template <class Float>
bool is_order_free(const Float* values, unsigned count, const Adds* /*combine*/) {
  long double total = 0;
  for (unsigned index = 0; index < count; ++index) {
    total += __builtin_fabsl(values[index]);
  }
  const int digits = sizeof(Float) == sizeof(float) ? __FLT_MANT_DIG__ : __DBL_MANT_DIG__;
  const long double step =
      total == 0 ? 1 : __builtin_scalbnl(1, __builtin_ilogbl(total) + 1 - digits);
  bool is_exact = __builtin_isfinite(static_cast<Float>(total)) != 0;
  for (unsigned index = 0; is_exact && index < count; ++index) {
    const Float value = values[index];
    is_exact = value == 0 ? __builtin_signbit(value) == 0 : __builtin_fmodl(value, step) == 0;
  }
  return is_exact;
}

/// Which NaN or which zero is picked depends on the order.
template <class Float>
bool is_order_free(const Float* values, unsigned count, const Picks* /*combine*/) {
  for (unsigned index = 0; index < count; ++index) {
    const Float value = values[index];
    if (__builtin_isnan(value) != 0 || (value == 0 && __builtin_signbit(value) != 0)) {
      return false;
    }
  }
  return true;
}

template <class Float>
bool is_order_free(const Float* /*values*/, unsigned /*count*/, const void* /*combine*/) {
  return false;
}

template <class Value, class Combine, If<KindOf<Value>::value != ParameterKind::floating> = 0>
bool allows_any_order(const Value* /*values*/, unsigned /*count*/, const Combine& /*combine*/) {
  return is_integer<Value>();
}

template <class Value, class Combine, If<KindOf<Value>::value == ParameterKind::floating> = 0>
bool allows_any_order(const Value* values, unsigned count, const Combine& combine) {
  return is_order_free(values, count, &combine);
}

/// For an operation that promises no order. The host vouches only for a result that has none.
template <class Value, class Combine>
void require_any_order(const Value* values, unsigned count, const Combine& combine) {
  if (!allows_any_order(values, count, combine)) {
    runtime::give_up(
        "the host cannot know the order of a library's reduction or scan, which may change its "
        "result here");
  }
}

template <class Value, class Combine>
Value folded(const Value* values, unsigned count, Combine combine) {
  Value result = values[0];
  for (unsigned index = 1; index < count; ++index) {
    result = combine(result, values[index]);
  }
  return result;
}

}  // namespace shim
}  // namespace kerndiff

#define KERNDIFF_COMBINER(name, Kind, combination) \
  template <class Value = void>                    \
  struct name : kerndiff::shim::Kind {             \
    Value operator()(Value a, Value b) const {     \
      return combination;                          \
    }                                              \
  };                                               \
  template <>                                      \
  struct name<void> : kerndiff::shim::Kind {       \
    template <class Value>                         \
    Value operator()(Value a, Value b) const {     \
      return combination;                          \
    }                                              \
  };
