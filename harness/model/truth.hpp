#pragma once

// What the reference says of a chunk of a sweep's inputs, for the judge.

#include <cmath>
#include <cstdint>
#include <vector>

#include "harness/model/column.hpp"

namespace kerndiff {

/// Chunks are worked through in blocks of this many elements, which fit the first-level cache.
inline constexpr std::size_t sweep_block = 1024;

/// How far an offset from the fast tier may be off.
inline constexpr float offset_margin = 0x1p-10F;

/// The one NaN that a Truth holds.
constexpr Bits canonical_nan(ScalarType type) {
  return top_bit(type) - 1;
}

/// Zero of the same sign for an f32 subnormal. Anything else stays as it is.
constexpr Bits flushed(ScalarType type, Bits bits) {
  const bool is_tiny = type == ScalarType::f32 && (bits & format_of(type).infinity()) == 0;
  return is_tiny ? bits & top_bit(type) : bits;
}

/// One result, correctly rounded.
struct Rounded {
  Bits want = 0;
  /// (|exact| - |want|) in ULPs of the exact value. Zero only if the two are equal, and NaN if an
  /// integer type cannot hold the result.
  double offset = 0;
};

/// The same for many results.
struct RoundedColumn {
  ScalarType type = ScalarType::u8;
  std::vector<std::uint64_t> storage;
  std::vector<float> offsets;

  void resize(ScalarType new_type, std::size_t count) {
    type = new_type;
    storage.resize(count * size_of(type) / sizeof(std::uint64_t) + 1);
    offsets.resize(count);
  }

  Column want() const {
    return {type, reinterpret_cast<std::byte*>(const_cast<std::uint64_t*>(storage.data()))};
  }

  Rounded operator[](std::size_t index) const { return {want()[index], offsets[index]}; }
};

/// What the reference knows of a whole block, and the judge would need a pass over it to learn.
struct BlockFacts {
  /// Whether subnormals may go either way, and an operand is one.
  bool has_flushed = false;
  /// Whether the one operand keeps to one sign and binade.
  bool is_run = false;
  /// The largest error if each result is just what it should be. NaN if one of them is undefined.
  float least_error = NAN;
};

/// One output over one chunk.
struct Truth {
  RoundedColumn values;
  std::vector<BlockFacts> blocks;
  /// For the blocks that have them, the results of reading subnormal operands as zero.
  RoundedColumn flushed;
  /// For each input, a bit for each of the output's bounds whose `where` holds. Empty if no bound
  /// has a `where`.
  std::vector<std::uint16_t> holding;
  /// For each bound, its limit at each input, or just one if that is constant.
  std::vector<std::vector<double>> limits;
};

}  // namespace kerndiff
