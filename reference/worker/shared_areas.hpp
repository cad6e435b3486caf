#pragma once

// Where each resident block has its shared memory. This implements the runtime's questions on it.

#include <span>

#include "reference/worker/memory.hpp"

namespace kerndiff {

/// `dynamic` has one for each rank, and must last. Any build binds each `extern __shared__` array
/// only once for a host thread, perhaps as it is loaded.
void set_dynamic_shared(std::span<const GuardedMemory> dynamic);

/// The running block's shared variables are the thread-local ones of the library that has this one.
void find_shared_variables(const void* anchor);

/// Makes the running block's shared memory zeros again, so that the next does not find its values.
void reset_shared_memory();

}  // namespace kerndiff
