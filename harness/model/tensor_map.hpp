#pragma once

#include <cstdint>
#include <vector>

namespace kerndiff {

/// A buffer as bulk tensor copies see it: the arguments of cuTensorMapEncodeTiled. Each list starts
/// with the dimension whose elements are side by side.
struct TensorMap {
  static constexpr std::size_t bytes = 128;
  static constexpr std::size_t alignment = 64;
  static constexpr std::size_t most_dimensions = 5;

  std::vector<std::uint64_t> extents;
  /// In elements, for each dimension but the first.
  std::vector<std::uint64_t> strides;
  /// What one copy moves.
  std::vector<std::uint32_t> box;
  /// 0, 32, 64 or 128.
  unsigned swizzle_bytes = 0;
  /// Whether what lies outside is read as NaN, and not as zero.
  bool fills_with_nan = false;
};

}  // namespace kerndiff
