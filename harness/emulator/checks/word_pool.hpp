#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <span>
#include <vector>

#include "harness/emulator/machine/lanes.hpp"

namespace kerndiff::emulator {

/// Keeps copies of runs of words. One that equals a recent one shares its memory, as the lanes and
/// the offsets of most accesses do.
class WordPool {
 public:
  /// Valid until `clear`.
  std::span<const Word> keep(std::span<const Word> words) {
    for (const std::span<const Word> kept : recent_) {
      if (kept.size() == words.size() && std::equal(kept.begin(), kept.end(), words.begin())) {
        return kept;
      }
    }
    std::vector<Word>& chunk = chunk_with_room(words.size());
    chunk.insert(chunk.end(), words.begin(), words.end());
    bytes_ += words.size_bytes();
    return recent_[next_++ % recent_.size()] = std::span(chunk).last(words.size());
  }

  std::size_t bytes() const { return bytes_; }

  void clear() {
    chunks_.resize(std::min<std::size_t>(chunks_.size(), 1));
    std::ranges::for_each(chunks_, &std::vector<Word>::clear);
    recent_ = {};
    bytes_ = 0;
  }

 private:
  static constexpr std::size_t first_chunk_words = 1 << 13;

  std::vector<Word>& chunk_with_room(std::size_t words) {
    if (chunks_.empty() || chunks_.back().capacity() - chunks_.back().size() < words) {
      chunks_.emplace_back().reserve(std::max({words, first_chunk_words, bytes_ / sizeof(Word)}));
    }
    return chunks_.back();
  }

  /// None grows beyond its first capacity, so their words stay where they are.
  std::vector<std::vector<Word>> chunks_;
  std::array<std::span<const Word>, 8> recent_;
  std::size_t next_ = 0;
  std::size_t bytes_ = 0;
};

}  // namespace kerndiff::emulator
