#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "harness/emulator/machine/observer.hpp"

namespace kerndiff::emulator {

/// Rises at each event that orders threads, and with each batch. So a time and a lane name a
/// thread.
using Time = std::uint64_t;

inline constexpr Time no_time = 0;

/// Which earlier accesses are ordered before what a thread does now.
///
/// Block barriers and warp operations are followed exactly. A hand-off through memory has two
/// halves. A strong write *publishes* the accesses that a fence has covered, and stamps its address
/// with the time. A strong read *acquires* that stamp, and is then ordered after all that was
/// published by then. One number thus stands for a vector clock: it may order too much, which hides
/// a race, but never too little.
class HappensBefore {
 public:
  HappensBefore(std::size_t lanes, std::size_t lanes_per_block);

  void start_batch(std::uint64_t first_block);
  Time now() const { return now_; }
  Time batch_start() const { return batch_start_; }
  /// Whether an atomic could order any accesses.
  bool has_hand_offs() const { return has_hand_offs_; }
  /// The first block of the batch that ran at that time.
  std::uint64_t first_block_at(Time time) const { return batch_at(time).first_block; }

  void fence(const ActiveLanes& lanes, Scope scope);
  /// For a strong write. Returns the stamp for its address.
  Time publish(Lane lane);
  void acquire(Lane lane, Time stamp);
  void open_barrier(const ActiveLanes& arrived, const LaneSet& waiting, const LaneSet& live);
  void meet(std::size_t warp, Word lanes, Word live);

  /// Whether what `earlier` did at `time` is ordered before what `lane` does now.
  bool orders(Time time, Lane earlier, Lane lane) const {
    if (time >= batch_start_ && (earlier == lane || (block_number(earlier) == block_number(lane) &&
                                                     time < last_barrier(lane)))) {
      return true;
    }
    const bool may_be_ordered =
        has_hand_offs_ || (time >= batch_start_ && earlier / warp_size == lane / warp_size);
    return may_be_ordered && orders_without_barrier(time, earlier, lane);
  }

  /// Whether all live threads have passed a barrier of their whole block since `time`.
  bool passed_barrier_since(Time time, const LaneSet& live) const;
  /// Whether `lane` may be ordered after something that a thread did after `time`, if that thread
  /// is in one of `warps`, which count modulo 32, and has one of the places `lanes` there.
  bool may_follow(Time time, Word warps, Word lanes, Lane lane) const;

 private:
  /// The accesses before `covered_` are published. Only the first and the last time are kept.
  class Publication {
   public:
    /// Returns the stamp that makes a reader know of them.
    Time extend(Time until, Time now);
    bool reaches(Time time, Time acquired) const {
      return time < covered_ && acquired >= (time < covered_before_ ? first_at_ : last_at_);
    }
    Time covered() const { return covered_; }
    Time first_at() const { return first_at_; }

   private:
    Time covered_ = no_time;
    Time covered_before_ = no_time;
    Time first_at_ = no_time;
    Time last_at_ = no_time;
  };

  template <class T>
  using ByScope = std::array<T, 2>;

  /// What a barrier or a warp operation passes from one thread to another.
  struct Knowledge {
    Time acquired = no_time;
    ByScope<Time> fenced{};

    void join(const Knowledge& other);
  };

  struct Thread {
    Knowledge knowledge;
    ByScope<Publication> published;
  };

  struct Warp {
    Time last_whole_meeting = no_time;
    Time last_meeting = no_time;
    ByScope<Publication> published;
  };

  struct Block {
    Time last_barrier = no_time;
    /// What all its threads know, and what some thread does.
    Knowledge common;
    Knowledge joined;
    ByScope<Publication> published;
  };

  /// What the lanes from the previous run up to `end` had published to the device when they ended.
  struct Run {
    Lane end;
    Time covered;
    Time published_at;
  };

  struct BatchRecord {
    Time start;
    std::uint64_t first_block;
    std::vector<Run> runs;
  };

  /// For one lane, since when it is ordered after each lane of its warp.
  using WarpClock = std::array<Time, warp_size>;

  std::size_t block_number(Lane lane) const { return block_of_warp_[lane / warp_size]; }
  Time last_barrier(Lane lane) const { return blocks_[block_number(lane)].last_barrier; }
  Knowledge knowledge_of(Lane lane) const;
  void learn(Lane lane, const Knowledge& knowledge);
  std::array<const Publication*, 3> publications_of(Lane lane, Scope scope) const;
  const BatchRecord& batch_at(Time time) const;
  bool orders_without_barrier(Time time, Lane earlier, Lane lane) const;
  void record_publications();

  std::size_t warps_per_block_;
  std::vector<std::size_t> block_of_warp_;
  Time now_ = no_time;
  Time batch_start_ = no_time;
  /// Whether a thread of this batch has any knowledge. Most kernels never need the slower paths.
  bool has_hand_offs_ = false;
  std::vector<Thread> threads_;
  std::vector<Warp> warps_;
  std::vector<Block> blocks_;
  /// By lane, once only a part of some warp has met.
  std::vector<WarpClock> warp_clocks_;
  std::vector<BatchRecord> batches_;
  std::size_t runs_kept_ = 0;
};

}  // namespace kerndiff::emulator
