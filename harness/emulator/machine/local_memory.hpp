#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "harness/emulator/machine/rows.hpp"

namespace kerndiff::emulator {

/// Every lane's stack, interleaved word by word as on a GPU, so that all can grow at once and a
/// variable is a row.
class LocalMemory {
 public:
  /// The widest access. Frames and parameters start at multiples of it.
  static constexpr std::uint64_t chunk_size = 32;

  LocalMemory(std::size_t lanes, SimdTarget target) : lanes_(lanes), target_(target) {}

  void reserve(std::uint64_t bytes_per_lane) {
    if (const std::size_t size = round_up(bytes_per_lane, chunk_size) / sizeof(Word) * lanes_;
        size > words_.size()) {
      words_.resize(size);
    }
  }

  /// Whatever is reserved again beyond these bytes starts as zeros.
  void shrink(std::uint64_t bytes_per_lane) {
    words_.resize(
        std::min(words_.size(), round_up(bytes_per_lane, sizeof(Word)) / sizeof(Word) * lanes_));
  }

  /// All the stacks together are smaller than 4 GiB.
  Word index_of(Word lane, Word offset) const {
    constexpr Word word = sizeof(Word);
    return (offset / word * static_cast<Word>(lanes_) + lane) * word + offset % word;
  }

  /// Only the bytes of one word are together.
  std::byte* at(Lane lane, std::uint64_t offset) {
    return reinterpret_cast<std::byte*>(words_.data()) +
           index_of(static_cast<Word>(lane), static_cast<Word>(offset));
  }

  /// Gives the words from `begin`, where one starts, up to `end` the unwritten pattern.
  void clear(const ActiveLanes& active, std::uint64_t begin, std::uint64_t end) {
    for (std::uint64_t offset = begin; offset < end; offset += sizeof(Word)) {
      fill_row(target_, row(offset), unwritten_word, active);
    }
  }

  /// Copies whole words: enough of them to hold `size` bytes.
  void copy(const ActiveLanes& active, std::uint64_t to, std::uint64_t from, std::uint64_t size) {
    for (std::uint64_t offset = 0; offset < size; offset += sizeof(Word)) {
      copy_row(target_, row(to + offset), row(from + offset), active);
    }
  }

  /// Each of these moves a register of `words` rows.
  void load(const ActiveLanes& active, Word* rows, std::uint64_t offset, unsigned words) {
    for (unsigned word = 0; word < words; ++word) {
      copy_row(target_, rows + word * lanes_, row(offset + word * sizeof(Word)), active);
    }
  }

  void store(const ActiveLanes& active, std::uint64_t offset, const Word* rows, unsigned words) {
    for (unsigned word = 0; word < words; ++word) {
      copy_row(target_, row(offset + word * sizeof(Word)), rows + word * lanes_, active);
    }
  }

  /// The row of the word at `offset`.
  Word* row(std::uint64_t offset) { return &words_[offset / sizeof(Word) * lanes_]; }

 private:
  std::size_t lanes_;
  SimdTarget target_;
  Rows words_;
};

}  // namespace kerndiff::emulator
