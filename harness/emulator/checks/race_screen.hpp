#pragma once

#include <cstdint>
#include <cstdlib>
#include <memory>
#include <span>
#include <vector>

#include "harness/emulator/checks/shadow_memory.hpp"
#include "harness/emulator/checks/word_pool.hpp"

namespace kerndiff::emulator {

/// What some lanes did with one instruction.
struct LoggedAccess {
  LaneView lanes;
  Lane leader = 0;
  /// Of a store.
  LaneView changed;
  /// A load of either kind, a store, or `strong` for an atomic.
  Touch::Kind kind = Touch::Kind::load;
  AtomicUpdate update;
  Time time = no_time;
  std::size_t size = 0;
  std::size_t start = 0;
  LaneOffsets offsets;
};

/// Shows cheaply that accesses to one memory cannot race, whatever orders them: no cell is written
/// by one thread and used by another, except that atomics may share cells among themselves.
///
/// It keeps a byte for each cell, and a log. When an access does not pass, the caller moves the log
/// into the histories of a ShadowMemory, and lets RaceRules decide from then on. Loads are only
/// logged until something is written.
class RaceScreen {
 public:
  /// A log that grows beyond `most_log_bytes` lets no more accesses pass.
  RaceScreen(std::size_t bytes, std::size_t most_log_bytes, SimdTarget target)
      : bytes_(bytes), most_log_bytes_(most_log_bytes), target_(target) {}

  /// The log gets a copy of `access` if it passes. The lanes of entries from before
  /// `batch_start` were other threads.
  bool admit(const LoggedAccess& access, Time batch_start);

  std::span<const LoggedAccess> log() const { return log_; }
  /// For when all accesses so far are ordered before all that follow.
  void forget_accesses();
  void forget_writes_too();

  /// Whether an access that has passed since `forget_writes_too` wrote the byte's cell.
  bool has_written(std::size_t offset) const;

 private:
  struct Free {
    void operator()(std::uint8_t* bytes) const { std::free(bytes); }
  };

  /// An entry before `end` in which each of the lanes used those bytes already, or null.
  LoggedAccess* find_cover(const LoggedAccess& access, std::size_t end, Time batch_start);
  bool mark(const LoggedAccess& access, bool is_covered);
  void fit_cells_to(std::size_t size);
  std::size_t cell_count() const { return (bytes_ >> cell_shift_) + 1; }
  void append(const LoggedAccess& access);

  std::size_t bytes_;
  std::size_t most_log_bytes_;
  SimdTarget target_;
  /// The system gives a large one its pages only as they are used.
  std::unique_ptr<std::uint8_t, Free> cells_;
  unsigned cell_shift_ = 2;
  std::vector<LoggedAccess> log_;
  /// Has what the entries point to.
  WordPool pool_;
  /// Whether the cells show the log, as they do from its first write on.
  bool is_marked_ = false;
};

}  // namespace kerndiff::emulator
