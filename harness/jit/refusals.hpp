#pragma once

// What kerndiff knows about a refusal that the library which made it does not.

#include <span>
#include <string>

#include "harness/jit/options.hpp"

namespace kerndiff {

/// "unresolved function 'f': WHY; looked in WHERE".
std::string describe_unresolved(const Order& order, const std::string& symbol);

/// Adds that why and where to a library's own complaint about an undefined symbol.
void explain_if_unresolved(const Order& order, Compilation& compilation);

/// A toolkit that failed for want of the arch, of its headers or of a later version has done
/// nothing wrong. `archs` are those that its NVRTC lists.
void mark_if_lacking(const Order& order, std::span<const int> archs, Failure& failure);

}  // namespace kerndiff
