#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <vector>

#include "harness/emulator/machine/lanes.hpp"

namespace kerndiff::emulator {

/// Every lane's stack, interleaved in chunks, so that all can grow at once and the same variable
/// of neighbouring threads is close together. No aligned access crosses a chunk.
class LocalMemory {
 public:
  static constexpr std::uint64_t chunk_size = 32;

  explicit LocalMemory(std::size_t lanes) : lanes_(lanes) {}

  void reserve(std::uint64_t bytes_per_lane) {
    if (const std::size_t size = round_up(bytes_per_lane, chunk_size) * lanes_;
        size > bytes_.size()) {
      bytes_.resize(size);
    }
  }

  /// All the stacks together are smaller than 4 GiB.
  Word index_of(Word lane, Word offset) const {
    constexpr Word chunk = chunk_size;
    return (offset / chunk * static_cast<Word>(lanes_) + lane) * chunk + offset % chunk;
  }

  std::byte* at(Lane lane, std::uint64_t offset) {
    return &bytes_[index_of(static_cast<Word>(lane), static_cast<Word>(offset))];
  }

  /// Gives the chunks from `begin`, where one starts, up to `end` the unwritten pattern.
  void clear(const ActiveLanes& active, std::uint64_t begin, std::uint64_t end) {
    std::array<Word, chunk_size / sizeof(Word)> pattern{};
    pattern.fill(unwritten_word);
    for (std::uint64_t offset = begin; offset < end; offset += chunk_size) {
      active.for_each([&](Lane lane) { std::memcpy(at(lane, offset), &pattern, chunk_size); });
    }
  }

  /// Copies whole chunks: enough of them to hold `size` bytes.
  void copy(const ActiveLanes& active, std::uint64_t to, std::uint64_t from, std::uint64_t size) {
    for (std::uint64_t offset = 0; offset < size; offset += chunk_size) {
      active.for_each([&](Lane lane) {
        std::memcpy(at(lane, to + offset), at(lane, from + offset), chunk_size);
      });
    }
  }

 private:
  std::size_t lanes_;
  std::vector<std::byte> bytes_;
};

}  // namespace kerndiff::emulator
