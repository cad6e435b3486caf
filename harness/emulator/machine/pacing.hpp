#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <optional>

namespace kerndiff::emulator {

/// The value of `variable::threads`, if it is set. Throws Error if it means nothing.
std::optional<std::size_t> requested_threads();

/// Decides, for one launch, when several host threads are worth their cost. It goes by clocks, and
/// nothing that it decides can change a result.
class Pacing {
 public:
  struct Plan {
    std::size_t threads = 1;
    std::uint64_t batches_per_turn = 1;
  };

  explicit Pacing(std::optional<std::size_t> requested) : requested_(requested) {}

  /// These two surround a run on the calling thread alone.
  void start_alone();
  void end_alone(std::uint64_t batches, std::uint64_t steps);

  Plan plan(std::uint64_t batches_left);

  /// These come after a plan of several threads, with the steps that were done under it.
  bool is_losing(std::uint64_t steps) const;
  void end_together(std::uint64_t steps) const;

 private:
  using Seconds = std::chrono::duration<double>;

  /// How much longer the plan has taken than it should, to be worth its threads.
  Seconds loss(std::uint64_t steps) const;

  std::optional<std::size_t> requested_;
  Seconds alone_since_{};
  Seconds together_since_{};
  Seconds per_batch_{};
  Seconds per_step_{};
  /// Whether the latest run was long enough that warming up did not distort it.
  bool is_measured_ = false;
  Seconds trial_{};
};

}  // namespace kerndiff::emulator
