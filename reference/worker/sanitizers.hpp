#pragma once

// What a sanitizer must be told, since the worker itself is not instrumented. Each of these does
// nothing in a process without that sanitizer.

#include <cstddef>
#include <span>

#include "reference/worker/memory.hpp"

namespace kerndiff {

/// MemorySanitizer cannot see the worker's stores, so it must not check its calls of the C library.
void trust_own_calls();

void mark_initialised(const void* start, std::size_t size);

void mark_out_of_bounds(std::span<const char> slack);
void mark_in_bounds(std::span<const char> bytes);

/// Ends the process with MemorySanitizer's report if the kernel stored an uninitialised value.
void check_initialised(const GuardedMemory& memory, std::string_view ignored_bits);

}  // namespace kerndiff
