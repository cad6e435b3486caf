#pragma once

// The fat binaries, kernels and variables that nvcc's host code registers. A fat binary is loaded
// into a context when something in it is first used there.

#include <cstddef>

#include "harness/capture/runtime/context.hpp"

namespace kerndiff::runtime {

/// For a kernel's host function, or a cudaKernel_t.
CUfunction function_of(const void* kernel);

struct Symbol {
  char* address;
  size_t size;
};

/// For a variable's address on the host.
Symbol symbol_of(const void* variable);

/// The device address of some bytes of a variable, which must lie inside it.
void* symbol_range(const void* variable, size_t offset, size_t count);

void forget_modules(ContextId context);

/// Host code asks for a managed variable's address only once, so a reset must renew it.
void restore_managed_variables();

}  // namespace kerndiff::runtime
