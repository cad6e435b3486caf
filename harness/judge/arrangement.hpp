#pragma once

#include "harness/model/expectation.hpp"

namespace kerndiff {

/// What a kernel left in a buffer, made fit to be compared element by element.
struct Arrangement {
  /// Ignored bits are the expected ones, and unordered records stand where the reference has them.
  Buffer values;
  /// Whether some unordered record has no partner. Each such stands in the place of a missing one.
  bool has_strays = false;
};

Arrangement arrange(const BufferSpec& argument, const ExpectedBuffer& expected, Buffer got);

/// The same for all contents that differ only in the kind of NaN, in ignored bits, or in the order
/// of unordered records.
Buffer canonical_contents(const BufferSpec& argument, Buffer values);

}  // namespace kerndiff
