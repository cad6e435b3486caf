#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "harness/emulator/machine/lanes.hpp"

namespace kerndiff::emulator {

/// Remembers who touched each part of a batch's shared memory, to find races and reads of what was
/// never written. A block in which any thread listens is taken to have heard every signal so far,
/// so this misses some races rather than invent one.
class SharedMemoryWatch {
 public:
  struct Finding {
    /// The thread that this access races with. Without one, it reads what nobody wrote.
    std::optional<Lane> rival;
  };

  SharedMemoryWatch(std::size_t bytes, std::size_t warps_per_block)
      : history_(bytes / sizeof(Word)), warps_per_block_(warps_per_block) {}

  void signal() { latest_signal_ = ++time_; }
  void listen(const ActiveLanes& lanes);
  void synchronize_warp(std::size_t warp) { warp_synchronized_[warp] = ++time_; }

  /// Whether these lanes are ordered after every write, so that no read of theirs can race yet.
  bool is_settled(const ActiveLanes& lanes) const;
  /// Takes reads of written memory by settled lanes, each at `start + offsets[lane]`. They matter
  /// only to a write that comes before the next barrier, so most are never looked at again.
  void postpone_reads(const ActiveLanes& lanes, std::size_t start, const Word* offsets,
                      std::size_t size);

  /// Must come before accesses of this size are told one by one, as below.
  void prepare(std::size_t size);

  std::optional<Finding> read(Lane lane, std::size_t offset, std::size_t size);

  /// For a word or less.
  std::optional<Finding> write(Lane lane, std::size_t offset, std::size_t size) {
    for (std::size_t part = part_at(offset); part < part_at(offset + size); ++part) {
      History& history = history_[part];
      for (const Touch earlier : {history.write, history.reads[0], history.reads[1]}) {
        if (races(earlier, lane)) {
          return Finding{earlier.lane()};
        }
      }
      history.write = {time_, lane};
    }
    latest_write_ = time_;
    return std::nullopt;
  }

  /// For a write that cannot race, such as an atomic one.
  void mark_written(std::size_t offset, std::size_t size);
  bool is_written(std::size_t offset) const {
    return history_[part_at(offset)].write.time() != never;
  }

 private:
  using Time = std::uint64_t;

  static constexpr Time never = 0;
  static constexpr Time long_ago = 1;
  static constexpr Time start_time = 2;

  class Touch {
   public:
    Touch() = default;
    Touch(Time time, Lane lane) : packed_(time * max_lanes + lane) {}

    Time time() const { return packed_ / max_lanes; }
    Lane lane() const { return packed_ % max_lanes; }

   private:
    std::uint64_t packed_ = never;
  };

  struct History {
    Touch write;
    std::array<Touch, 2> reads;
  };

  struct PostponedReads {
    ActiveLanes lanes;
    Time time;
    std::size_t start;
    std::size_t size;
  };

  std::size_t part_at(std::size_t offset) const { return offset >> part_shift_; }

  bool races(Touch earlier, Lane lane) const {
    const std::size_t warp = lane / warp_size;
    const bool is_ordered =
        earlier.time() < block_synchronized_[warp] || earlier.lane() == lane ||
        (earlier.lane() / warp_size == warp && earlier.time() < warp_synchronized_[warp]);
    return !is_ordered;
  }

  bool are_ordered_after(Time time, const ActiveLanes& lanes) const;
  void record_read(Touch touch, std::size_t offset, std::size_t size);
  void record_postponed_reads();

  /// One for each word, until a narrower access comes, and from then on for each byte.
  std::vector<History> history_;
  unsigned part_shift_ = 2;
  std::vector<PostponedReads> postponed_;
  /// The offsets of each one's whole warps, end to end.
  std::vector<Word> postponed_offsets_;

  std::size_t warps_per_block_;
  Time time_ = start_time;
  Time latest_signal_ = start_time;
  Time latest_write_ = never;
  /// Both by warp.
  std::vector<Time> block_synchronized_ = std::vector<Time>(max_warps, start_time);
  std::array<Time, max_warps> warp_synchronized_{};
};

}  // namespace kerndiff::emulator
