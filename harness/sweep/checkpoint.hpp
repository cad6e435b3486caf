#pragma once

// What a long sweep has done so far. Each lane keeps a file with its own figures and turns, and
// since figures merge in any order, a later run adds up the files and takes the other turns.

#include <atomic>
#include <chrono>
#include <vector>

#include "harness/sweep/lane.hpp"

namespace kerndiff {

class LaneCheckpoint {
 public:
  /// With an empty path it keeps nothing.
  explicit LaneCheckpoint(Path file) : file_(std::move(file)) {}

  /// Notes a turn that `figures` now covers, and saves them if it is time.
  void add(std::uint64_t turn, const SweepFigures& figures);

 private:
  using Clock = std::chrono::steady_clock;

  Path file_;
  std::vector<std::uint64_t> turns_;
  Clock::time_point start_ = Clock::now();
  Clock::time_point saved_ = start_;
};

class SweepCheckpoints {
 public:
  /// Adds to `figures` what this build kept under `root` for the same sweep of the same code.
  SweepCheckpoints(const Path& root, const SweepPlan& plan, SweepFigures& figures);

  /// By earlier runs.
  bool is_done(std::uint64_t turn) const { return is_done_[turn]; }
  std::uint64_t turns_done() const { return turns_done_; }

  /// Several threads may call it at once.
  LaneCheckpoint for_new_lane();

  void remove() const;

 private:
  Path folder_;
  std::vector<bool> is_done_;
  std::uint64_t turns_done_ = 0;
  std::atomic<unsigned> next_lane_ = 0;
};

}  // namespace kerndiff
