#pragma once

// First values for a kernel's arguments, from their names and types.

#include "harness/scaffold/draft.hpp"

namespace kerndiff {

/// A number that the kernel is given, or a product of some.
struct Quantity {
  std::string name;
  std::uint64_t value = 0;
};

/// A value for each parameter that seems to be a size, the number of items or rows first.
using Sizes = std::vector<Quantity>;

/// Ways to fill what is no size, in the order in which they are tried.
enum class Filling {
  /// Integers may serve as indices below any size.
  ordinary,
  /// No two of them are alike, as a scatter needs.
  distinct,
  /// All numbers are small and above zero.
  small,
  /// Integers are 0 or 1.
  binary,
  /// As the first, with strides that count bytes.
  byte_strides,
};

/// The likeliest first. Early ones fill no block evenly, so that a kernel's guards are tested.
std::vector<Sizes> sizes_to_try(const Subject& subject);

/// Each buffer has room for `items` of what it points to, unless the user has said otherwise.
std::vector<BufferSpec> guess_arguments(const Subject& subject, const Sizes& sizes, Filling filling,
                                        std::size_t items);

/// The lengths that a buffer is likely to have: the products of sizes and strides, in rising order.
std::vector<Quantity> natural_lengths(const Subject& subject, const Sizes& sizes,
                                      const std::vector<BufferSpec>& arguments);

/// Whether its name says that a buffer holds indices or offsets.
bool holds_indices(const Slot& slot);

/// Seeded as a manifest would, and with ends that the type can hold.
Generator uniform_for(const std::string& name, ScalarType type, double low, double high);

}  // namespace kerndiff
