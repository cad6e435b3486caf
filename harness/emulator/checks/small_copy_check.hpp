#pragma once

#include <cstdint>
#include <vector>

#include "harness/emulator/machine/batch.hpp"

namespace kerndiff::emulator {

/// Finds reads of what a `cp.async` writes, before its thread has waited for it.
class SmallCopyCheck : public Observer {
 public:
  explicit SmallCopyCheck(Batch& batch) : batch_(batch) {}

  void blocks_started() override { words_.clear(); }
  void loaded(const Accesses& accesses, const Load& load) override;
  void small_copy_started(Lane lane, const std::byte* destination, std::size_t bytes) override;
  void small_copies_committed(const ActiveLanes& lanes) override;
  void small_copies_awaited(const ActiveLanes& lanes, std::optional<std::uint64_t> left) override;
  bool is_done() const override { return !batch_.outcome.hazard.empty(); }

 private:
  /// Counts a thread's copies, from 1.
  using Number = std::uint64_t;

  struct Copy {
    Lane issuer = 0;
    Number number = 0;
  };

  struct Thread {
    Number started = 0;
    Number ended = 0;
    /// The last copy of each group that may still be under way.
    std::vector<Number> groups;
  };

  Batch& batch_;
  /// The latest copy to each word of the batch's shared memory, as far as any has been made.
  std::vector<Copy> words_;
  std::vector<Thread> threads_;
};

}  // namespace kerndiff::emulator
