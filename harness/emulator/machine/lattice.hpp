#pragma once

#include <array>
#include <cstdint>
#include <optional>

#include "harness/emulator/machine/rows.hpp"

namespace kerndiff::emulator {

/// The least and the greatest of a row's values.
struct ValueRange {
  Word low = 0;
  Word high = 0;
};

/// Numbers a batch's lanes by seven digits: four for a thread's x, one each for its y and z, and
/// one for its block. The first three are the place in a warp, where x allows that.
///
/// Indices and addresses are nearly always *affine* in these digits, modulo 2^32. Such a row is
/// known by eight *samples*: its value in lane 0, and in each lane that has one digit of 1 and the
/// others 0. A linear operation on the samples of its inputs gives those of its result.
class Lattice {
 public:
  static constexpr std::size_t digits = group_size - 1;

  /// Blocks that do not fill their last warp count as one-dimensional, and as if they did.
  Lattice(std::array<Word, 3> block, std::size_t blocks, SimdTarget target);

  std::size_t lanes() const { return lanes_; }
  const std::array<Lane, group_size>& sample_lanes() const { return sample_lanes_; }
  /// Whether the first digit is the place in a group, so that an affine row rises evenly in each.
  bool has_groups() const { return extents_[0] == group_size; }

  void write_row(Word* row, const Word* samples) const;
  /// Only the value in each group's first lane. It must have groups.
  void write_groups(Word* groups, const Word* samples) const;
  Word value_in(Lane lane, const Word* samples) const;
  Word last_value(const Word* samples) const;
  /// Nothing if the values wrap around, as signed or as unsigned numbers.
  std::optional<ValueRange> range_of(const Word* samples) const;

 private:
  std::array<Word, digits> extents_{};
  std::array<Lane, group_size> sample_lanes_{};
  std::size_t lanes_ = 1;
  SimdTarget target_;
};

}  // namespace kerndiff::emulator
