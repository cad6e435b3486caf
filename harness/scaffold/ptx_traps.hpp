#pragma once

// A sanitizer for kernels that the host cannot build: checks that are written into unoptimised PTX.

#include <span>
#include <string>
#include <string_view>

namespace kerndiff {

/// What C++ leaves undefined, and an optimiser may therefore treat otherwise than a debug build.
enum class UndefinedOperation {
  /// PTX spells unsigned arithmetic as it does signed, so this also finds wrapping that is legal.
  overflow,
  /// A shift by the width or more, or a cast of a float that the integer cannot hold.
  out_of_range,
  /// The absolute value of the lowest integer, which the host's sanitizers do not see.
  lowest_absolute,
};

/// The same code, which traps before it does one of these.
std::string with_traps(std::string_view ptx, std::span<const UndefinedOperation> operations);

}  // namespace kerndiff
