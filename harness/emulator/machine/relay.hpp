#pragma once

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <mutex>
#include <optional>

namespace kerndiff::emulator {

/// Consecutive batches, counted in the order in which one core runs them.
struct Stretch {
  std::uint64_t first = 0;
  std::uint64_t end = 0;
};

/// Thrown into a turn that an earlier one has cancelled.
struct Cancelled {};

/// Hands a stretch out to host threads in turns, and has the turns end in order. A turn's number is
/// that of its first batch.
class Relay {
 public:
  Relay(Stretch all, std::uint64_t batches_per_turn)
      : left_(all), batches_per_turn_(batches_per_turn), oldest_(all.first) {}

  /// Nothing if all is handed out, or the relay is closed.
  std::optional<Stretch> start_turn();
  /// For the oldest turn.
  void finish_turn(Stretch turn);
  /// For a cancelled turn, once it has left no trace.
  void abandon_turn();
  /// Starts no more turns.
  void close();

  /// The earliest turn that has not finished.
  const std::atomic<std::uint64_t>& oldest() const { return oldest_; }
  bool is_cancelled() const { return is_cancelled_; }

  /// Throws Cancelled.
  void wait_until_oldest(Stretch turn);
  /// For the oldest turn. Returns when all others have been abandoned.
  void cancel_later_turns();

 private:
  std::mutex mutex_;
  Stretch left_;
  std::uint64_t batches_per_turn_;
  /// One for each turn from the oldest on, so that a turn's end wakes only the next.
  std::deque<std::condition_variable> wakers_;
  std::size_t open_turns_ = 0;
  /// Running turns look at these often, so they have a cache line of their own.
  alignas(64) std::atomic<std::uint64_t> oldest_;
  std::atomic<bool> is_cancelled_ = false;
};

}  // namespace kerndiff::emulator
