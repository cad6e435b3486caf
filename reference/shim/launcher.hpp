#pragma once

// What the code that kerndiff writes into a translation unit calls.

#include "traits.hpp"

namespace kerndiff {
namespace shim {

/// An `extern __shared__` array becomes a reference that is bound to this.
struct DynamicShared {
  template <class Array>
  operator Array&() const {
    return *static_cast<Array*>(runtime::dynamic_shared_memory());
  }
};

template <class Function, Function Entry>
struct Launcher;

template <class... Parameters, void (*Entry)(Parameters...)>
struct Launcher<void (*)(Parameters...), Entry> {
  static runtime::Kernel describe() {
    // The spare element keeps the array from being empty.
    static const runtime::Parameter parameters[] = {
        {KindOf<Parameters>::value, sizeof(Parameters)}..., {}};
    return {run, parameters, sizeof...(Parameters), anchor};
  }

  static const void* anchor() {
    static thread_local char variable = 0;
    return &variable;
  }

  static void run(void* const* arguments) { Unpack<void, Parameters...>::call(arguments); }

  /// Takes one parameter at a time off the list, and its argument off the array.
  template <class Unused, class... None>
  struct Unpack {
    template <class... Values>
    static void call(void* const* /*arguments*/, Values&... values) {
      Entry(values...);
    }
  };

  template <class Unused, class Next, class... Rest>
  struct Unpack<Unused, Next, Rest...> {
    template <class... Values>
    static void call(void* const* arguments, Values&... values) {
      Unpack<Unused, Rest...>::call(arguments + 1, values..., *static_cast<Next*>(*arguments));
    }
  };
};

template <class Type>
runtime::Variable describe_variable(Type& variable) {
  return {&variable, sizeof variable, false};
}

template <class Type>
runtime::Variable describe_variable(const Type& variable) {
  return {&variable, sizeof variable, true};
}

/// Declared for its type alone, which is the kernel's without any noexcept.
template <class... Parameters>
auto plain_pointer(void (*kernel)(Parameters...)) -> decltype(kernel);

}  // namespace shim
}  // namespace kerndiff
