#pragma once

// The blocks of a cluster or of a cooperative grid are resident together. Each has a host thread,
// and so its own copy of the shared variables, which are thread-local. One runs at a time.

#include <cstddef>
#include <cstdint>
#include <functional>

namespace kerndiff {

/// Calls `work` for each rank, that of rank 0 on the calling thread. The turn goes from a rank to
/// the one that is `stride` further on, which must lead through them all.
void run_residents(std::size_t count, std::size_t stride, const std::function<void()>& work);

/// That of the block that is running.
std::size_t resident_rank();

/// Lets each other block run until it has to wait too.
void pass_turn();

/// A barrier whose members arrive first, and ask later whether all have.
class SplitBarrier {
 public:
  explicit SplitBarrier(std::size_t members = 0) : members_(members) {}

  /// Returns a token, which is never 0.
  std::uint64_t arrive();
  /// Nobody waits for this member any more. `token` is its latest, or 0.
  void leave(std::uint64_t token);
  bool is_open(std::uint64_t token) const { return token != phase_; }

 private:
  void open_if_complete();

  std::size_t members_;
  std::size_t arrived_ = 0;
  std::uint64_t phase_ = 1;
};

}  // namespace kerndiff
