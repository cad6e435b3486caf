#pragma once

// Exports a function under another name, without repeating its parameters.

#include <utility>

#include "harness/capture/runtime/context.hpp"

namespace kerndiff::runtime {

/// The same function, for code that was compiled with a default stream for each thread.
template <auto Function>
struct PerThread;

template <typename... Parameters, cudaError_t (*Function)(Parameters...)>
struct PerThread<Function> {
  static cudaError_t call(Parameters... arguments) {
    cudaStream_t outer = std::exchange(default_stream, cudaStreamPerThread);
    const cudaError_t result = Function(arguments...);
    default_stream = outer;
    return result;
  }
};

using AnyFunction = void (*)();

}  // namespace kerndiff::runtime

// An alias cannot name a template's instance or another file's function. An indirect function can.
#define EXPORT_AS(name, function)                      \
  extern "C" AnyFunction resolve_##name() {            \
    return reinterpret_cast<AnyFunction>(&(function)); \
  }                                                    \
  extern "C" void export_##name() __asm__(#name) __attribute__((ifunc("resolve_" #name)));

#define EXPORT_WITH_PER_THREAD(name, function) \
  EXPORT_AS(name, function)                    \
  EXPORT_AS(name##_ptsz, PerThread<function>::call)
