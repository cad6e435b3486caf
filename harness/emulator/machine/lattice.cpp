#include "harness/emulator/machine/lattice.hpp"

#include <algorithm>

namespace kerndiff::emulator {
namespace {

/// Each digit from `first` on repeats what the earlier ones have made, with its step added.
void expand(const Word* extents, std::size_t first, Word* values, const Word* samples) {
  std::size_t length = 1;
  values[0] = samples[0];
  if (extents[first] == group_size) {
    ++first;
    store_group(values, samples[0] + lanes_of_group * (samples[first] - samples[0]));
    length = group_size;
  }
  for (std::size_t digit = first; digit < Lattice::digits; ++digit) {
    const Word step = samples[digit + 1] - samples[0];
    const std::size_t longer = length * extents[digit];
    if (length % group_size != 0) {
      for (std::size_t index = length; index < longer; ++index) {
        values[index] = values[index - length] + step;
      }
    } else {
      for (std::size_t start = 0; start < length && longer > length; start += group_size) {
        Group group;
        load_group(group, values + start);
        for (std::size_t index = start + length; index < longer; index += length) {
          store_group(values + index, group += step);
        }
      }
    }
    length = longer;
  }
}

}  // namespace

Lattice::Lattice(std::array<Word, 3> block, std::size_t blocks, SimdTarget target)
    : target_(target) {
  if (const Word threads = block[0] * block[1] * block[2]; threads % warp_size != 0) {
    block = {static_cast<Word>(round_up(threads, warp_size)), 1, 1};
  }
  Word rest = block[0];
  const auto split = [&](Word factor) {
    const Word extent = block[0] % group_size == 0 && rest % factor == 0 ? factor : 1;
    rest /= extent;
    return extent;
  };
  extents_ = {split(group_size),        split(2), split(2), rest, block[1], block[2],
              static_cast<Word>(blocks)};
  for (std::size_t digit = 0; digit < digits; ++digit) {
    sample_lanes_[digit + 1] = extents_[digit] > 1 ? lanes_ : 0;
    lanes_ *= extents_[digit];
  }
}

void Lattice::write_row(Word* row, const Word* samples) const {
  simd_versions<expand>[target_](extents_.data(), 0, row, samples);
}

void Lattice::write_groups(Word* groups, const Word* samples) const {
  simd_versions<expand>[target_](extents_.data(), 1, groups, samples);
}

Word Lattice::value_in(Lane lane, const Word* samples) const {
  Word value = samples[0];
  auto rest = static_cast<Word>(lane);
  for (std::size_t digit = 0; rest != 0; rest /= extents_[digit++]) {
    value += (samples[digit + 1] - samples[0]) * (rest % extents_[digit]);
  }
  return value;
}

Word Lattice::last_value(const Word* samples) const {
  Word value = samples[0];
  for (std::size_t digit = 0; digit < digits; ++digit) {
    value += (samples[digit + 1] - samples[0]) * (extents_[digit] - 1);
  }
  return value;
}

std::optional<ValueRange> Lattice::range_of(const Word* samples) const {
  std::int64_t low = samples[0];
  std::int64_t high = low;
  for (std::size_t digit = 0; digit < digits; ++digit) {
    const std::int64_t span =
        (std::int64_t{samples[digit + 1]} - samples[0]) * (extents_[digit] - 1);
    low += std::min<std::int64_t>(span, 0);
    high += std::max<std::int64_t>(span, 0);
  }
  if (low >> 31 != high >> 31) {
    return std::nullopt;
  }
  return ValueRange{static_cast<Word>(low), static_cast<Word>(high)};
}

}  // namespace kerndiff::emulator
