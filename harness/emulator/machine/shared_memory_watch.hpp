#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "harness/emulator/machine/lanes.hpp"

namespace kerndiff::emulator {

/// Remembers who touched each byte of a batch's shared memory, to find races and reads of what was
/// never written. Any synchronisation is taken to order all threads of its block or warp, so this
/// misses some races rather than invent one.
class SharedMemoryWatch {
 public:
  struct Finding {
    /// The thread that this access races with. Without one, it reads what nobody wrote.
    std::optional<Lane> rival;
  };

  SharedMemoryWatch(std::size_t bytes, std::size_t warps_per_block)
      : history_(bytes), warps_per_block_(warps_per_block) {}

  void synchronize_block(std::size_t warp) {
    block_synchronized_[warp / warps_per_block_] = ++time_;
  }
  void synchronize_warp(std::size_t warp) { warp_synchronized_[warp] = ++time_; }

  std::optional<Finding> read(Lane lane, std::size_t offset, std::size_t size) {
    bool is_written = false;
    for (std::size_t byte = offset; byte < offset + size; ++byte) {
      History& history = history_[byte];
      if (races(history.write, lane)) {
        return Finding{history.write.lane};
      }
      is_written |= history.write.time != never;
      // A write must not hide behind its own thread's read, so two different readers are kept.
      (races(history.reads[0], lane) ? history.reads[1] : history.reads[0]) = {time_, lane};
    }
    return is_written ? std::nullopt : std::optional(Finding{});
  }

  std::optional<Finding> write(Lane lane, std::size_t offset, std::size_t size) {
    for (std::size_t byte = offset; byte < offset + size; ++byte) {
      History& history = history_[byte];
      for (const Touch& earlier : {history.write, history.reads[0], history.reads[1]}) {
        if (races(earlier, lane)) {
          return Finding{earlier.lane};
        }
      }
      history.write = {time_, lane};
    }
    return std::nullopt;
  }

  /// For a write that cannot race, such as an atomic one.
  void mark_written(std::size_t offset, std::size_t size) {
    for (std::size_t byte = offset; byte < offset + size; ++byte) {
      history_[byte].write.time = long_ago;
    }
  }

  bool is_written(std::size_t offset) const { return history_[offset].write.time != never; }

 private:
  static constexpr std::uint64_t never = 0;
  static constexpr std::uint64_t long_ago = 1;

  struct Touch {
    std::uint64_t time = never;
    Lane lane = 0;
  };

  struct History {
    Touch write;
    std::array<Touch, 2> reads;
  };

  bool races(const Touch& earlier, Lane lane) const {
    const std::size_t warp = lane / warp_size;
    const bool is_ordered =
        earlier.lane == lane || earlier.time < block_synchronized_[warp / warps_per_block_] ||
        (earlier.lane / warp_size == warp && earlier.time < warp_synchronized_[warp]);
    return earlier.time > long_ago && !is_ordered;
  }

  std::vector<History> history_;
  std::size_t warps_per_block_;
  std::uint64_t time_ = long_ago + 1;
  std::array<std::uint64_t, max_warps> block_synchronized_{};
  std::array<std::uint64_t, max_warps> warp_synchronized_{};
};

}  // namespace kerndiff::emulator
