#pragma once

#include <memory>
#include <span>
#include <vector>

#include "harness/emulator/machine/lanes.hpp"
#include "harness/emulator/machine/program.hpp"

namespace kerndiff::emulator {

struct Frame;

/// A step, and the chain of calls that led to it.
struct Position {
  std::shared_ptr<const Frame> frame;
  std::size_t step = 0;
};

/// One call of a function, shared by the threads that made it together.
struct Frame {
  const Function* function = nullptr;
  Position call_site;  ///< With no frame for the kernel.
  std::size_t depth = 0;
  std::size_t first_row = 0;
  std::uint64_t local_offset = 0;
  /// How much of a GPU's stack the recursive calls down to this one take at least.
  std::uint64_t recursion_bytes = 0;
};

/// Decides which lanes run next. Threads at the same position form a split, as those of a divergent
/// warp do. The split that is furthest behind runs first, so those that diverged reconverge; one
/// that keeps looping steps aside now and then, so a thread that it waits for gets its turn. In
/// another order than `together`, one thread runs at a time.
class Scheduler {
 public:
  Scheduler(const Settings& settings, std::size_t warps)
      : order_(settings.order), target_(settings.simd_target), warps_(warps) {}

  void start(const LaneSet& lanes, Position position);

  /// Puts the active lanes back and picks others. False if no lane can run.
  bool switch_split();
  /// Whether the active lanes should execute the step at `position()`.
  bool may_continue() const { return !interrupted_ && position_.step != next_meeting_; }
  /// Moves on, and returns the step to execute.
  std::size_t advance() { return position_.step++; }

  const ActiveLanes& active() const { return active_; }
  /// Those that had an active lane when the split was picked.
  std::span<const WarpNumber> active_warps() const { return {warps_.data(), warp_count_}; }
  /// How many lanes were active then.
  std::size_t active_count() const { return active_count_; }
  const LaneSet& live() const { return live_; }
  /// Those that have taken a branch to itself, which is what compilers leave of an endless loop
  /// that does nothing. They are blocked for good.
  const LaneSet& stuck() const { return stuck_; }
  /// While a step executes, this is already the next one.
  const Position& position() const { return position_; }
  const Frame& frame() const { return *position_.frame; }
  std::uint64_t loops_taken() const { return loops_taken_; }

  void branch_all(std::size_t step);
  /// Each of these takes some of the active lanes.
  void branch(const LaneSet& lanes, std::size_t step);
  void transfer(const LaneSet& lanes, Position position);
  void retire(const LaneSet& lanes);

  /// Blocked lanes stay at their position until they are released.
  void block(std::size_t warp, Word lanes);
  void release(std::size_t warp, Word lanes);

  /// Says that the active lanes may be waiting for another thread, so should step aside sooner.
  void note_polling();

 private:
  struct Split {
    Position position;
    LaneSet lanes;
  };

  void enqueue(const LaneSet& lanes, Position position);
  LaneSet lanes_that_must_wait() const;
  bool activate_first_runnable();
  void activate(std::vector<Split>::iterator split);
  void note_loop(const LaneSet& lanes, std::size_t step);
  static void sum_up_active(Scheduler& scheduler);

  std::vector<Split> splits_;  ///< In order of position. The active lanes are in none.
  ThreadOrder order_;
  SimdTarget target_;
  Position position_;
  ActiveLanes active_;
  std::vector<WarpNumber> warps_;
  std::size_t warp_count_ = 0;
  std::size_t active_count_ = 0;
  LaneSet live_;
  LaneSet blocked_;
  LaneSet stuck_;
  LaneSet stepped_aside_;
  bool interrupted_ = false;
  std::size_t next_meeting_ = 0;
  /// The active lanes stay the first split at any step before this one.
  std::size_t lead_ = 0;
  std::uint64_t loops_taken_ = 0;
  std::uint64_t impatience_ = 0;
};

}  // namespace kerndiff::emulator
