#pragma once

// The little of <type_traits> and <bit> that the shim needs. The real ones would slow every build,
// and clash with the stand-ins that NVRTC's users write for them.

#include "runtime.hpp"

/// A row of a table: the function with this signature returns the expression that follows.
#define KERNDIFF_IS(signature, ...) \
  inline signature {                \
    return __VA_ARGS__;             \
  }

namespace kerndiff {
namespace shim {

using runtime::Format;
using runtime::ParameterKind;
using runtime::Rounding;

template <class Type>
struct Identity {
  using Result = Type;
};

/// A parameter of this type takes no part in deduction, so its argument may convert.
template <class Type>
using Exactly = typename Identity<Type>::Result;

template <bool Condition, class Type>
struct Enable {};

template <class Type>
struct Enable<true, Type> : Identity<Type> {};

template <bool Condition, class Type = int>
using If = typename Enable<Condition, Type>::Result;

template <class Type>
struct KindOf {
  static constexpr ParameterKind value =
      __is_class(Type) || __is_union(Type) ? ParameterKind::object : ParameterKind::integer;
};

template <class Type>
struct KindOf<Type*> {
  static constexpr ParameterKind value = ParameterKind::pointer;
};

template <>
struct KindOf<float> {
  static constexpr ParameterKind value = ParameterKind::floating;
};

template <>
struct KindOf<double> : KindOf<float> {};

template <class Type>
constexpr bool is_integer() {
  return KindOf<Type>::value == ParameterKind::integer;
}

template <class Type>
constexpr bool is_number() {
  return is_integer<Type>() || KindOf<Type>::value == ParameterKind::floating;
}

template <class Float>
constexpr Format format_of() {
  return sizeof(Float) == sizeof(float) ? Format::f32 : Format::f64;
}

/// The same bytes as another type, cut or padded with zeros.
template <class To, class From>
To bits_as(const From& from) {
  To to{};
  __builtin_memcpy(static_cast<void*>(&to), &from,
                   sizeof(To) < sizeof(From) ? sizeof(To) : sizeof(From));
  return to;
}

/// Returns the old value.
template <class Value>
Value replace(Value& variable, Value value) {
  const Value old = variable;
  variable = value;
  return old;
}

template <class Number>
constexpr Number clamp(Number value, Exactly<Number> low, Exactly<Number> high) {
  return value < low ? low : value > high ? high : value;
}

}  // namespace shim
}  // namespace kerndiff
