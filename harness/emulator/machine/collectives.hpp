#pragma once

// Where threads wait for each other. They need not be at the same instruction, and those that have
// exited are not waited for.

#include <array>
#include <cstdint>
#include <map>
#include <vector>

#include "harness/emulator/machine/observer.hpp"
#include "harness/emulator/machine/open_results.hpp"
#include "harness/emulator/machine/registers.hpp"
#include "harness/emulator/machine/scheduler.hpp"

namespace kerndiff::emulator {

/// The named barriers of each block in a batch.
class Barriers {
 public:
  static constexpr std::size_t per_block = 16;

  struct Arrival {
    std::size_t barrier = 0;
    Word expected_threads = 0;  ///< 0 for the whole block.
    Word lanes = 0;
    Word votes = 0;  ///< Those who wait are told how many votes there were in all.
    bool waits = true;
  };

  Barriers(Scheduler& scheduler, RegisterFile& registers, const Observers& observers,
           std::size_t warps_per_block);

  void reset() { in_use_.clear(); }
  void arrive(std::size_t warp, const Arrival& arrival);
  /// For a barrier of whole blocks that counts no votes. If all live threads are at it and nobody
  /// is at another, it opens without a wait, and this is true.
  bool try_to_pass_together();
  /// Whether threads came to this barrier through a step other than the current one.
  bool is_awaited_elsewhere(std::size_t warp, std::size_t barrier) const;
  /// Opens the barriers that only waited for threads that have since exited.
  void notice_exits();
  std::uint64_t times_opened() const { return times_opened_; }

 private:
  struct Barrier {
    LaneSet arrived;
    LaneSet waiting;
    Word expected_threads = 0;
    Word votes = 0;
    std::size_t step = 0;
  };

  void open_if_complete(std::size_t index);

  Scheduler& scheduler_;
  RegisterFile& registers_;
  const Observers& observers_;
  std::size_t warps_per_block_;
  /// Those that some thread has come to, by their number among all the batch's.
  std::map<std::size_t, Barrier> in_use_;
  std::uint64_t times_opened_ = 0;
};

/// Shuffles, votes and the like: lanes of a warp each bring a value, and each get an answer.
class WarpMeetings {
 public:
  /// What the lanes of one warp have brought.
  struct Values {
    const Word* low;
    const Word* high;
    const Word* source_lanes;
  };

  struct Meeting {
    Values values;
    OpenResults& open_results;
    Word present = 0;
    /// By lane in the warp.
    Word* answers = nullptr;
    /// Set by an answer that needed a lane that is not present.
    bool missed_a_lane = false;
  };

  /// Sets the answer of each lane that is present, and of no other.
  using Answer = void (*)(Meeting& meeting);

  /// Lanes meet when they agree on `answer` and on their word of `members`. The rest are rows.
  struct Offers {
    Answer answer;
    const Word* members;
    const Word* low;
    const Word* high;
    const Word* source_lanes;
  };

  WarpMeetings(Scheduler& scheduler, RegisterFile& registers, const Observers& observers,
               OpenResults& open_results);

  /// Tells whether some lane left itself out of its members, which makes its answer open.
  bool offer(const ActiveLanes& lanes, const Offers& offers);
  /// In its place, if the lanes are all that their warps have left, and each names them all.
  void meet_at_once(const ActiveLanes& lanes, const Offers& offers);
  /// Answers and releases every group that is complete.
  void hold_meetings();
  bool missed_a_lane() const { return missed_a_lane_; }

 private:
  /// The offers of the waiting lanes of one warp.
  struct Table {
    std::array<Word, warp_size> low;
    std::array<Word, warp_size> high;
    std::array<Word, warp_size> source_lanes;
    std::array<Word, warp_size> members;
    std::array<Answer, warp_size> answers;
    Word outsiders;
  };

  void hold_meetings(std::size_t warp);

  Scheduler& scheduler_;
  RegisterFile& registers_;
  const Observers& observers_;
  OpenResults& open_results_;
  std::vector<Table> tables_;
  LaneSet waiting_;
  bool missed_a_lane_ = false;
};

}  // namespace kerndiff::emulator
