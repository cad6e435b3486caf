#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "harness/emulator/machine/batch.hpp"

namespace kerndiff::emulator {

/// Finds uses of a bulk copy's memory by threads that cannot know that the copy has ended.
///
/// RaceCheck sees a copy as its thread's own accesses, which shows what must come before it. This
/// check covers what must come after. A thread knows of the end if it has waited for it, or has met
/// one that knows. Once a thread that knows has written strongly, any strong read counts as a
/// hand-off. That may hide a hazard, but never invents one.
class CopyCheck : public Observer {
 public:
  explicit CopyCheck(Batch& batch) : batch_(batch) {}

  void blocks_started() override { leases_.clear(); }
  void loaded(const Accesses& accesses, const Load& load) override;
  void stored(const Accesses& accesses, const LaneSet& changed) override;
  void updated(const Accesses& accesses, const AtomicUpdate& update) override;
  /// Its host memory may serve another thread next, and a lease does not know its heap block.
  void freed(Address) override { leases_.clear(); }
  void barrier_opened(const ActiveLanes& arrived, const LaneSet& waiting) override;
  void warp_met(std::size_t warp, Word lanes) override;
  void arrived_in_cluster(const ActiveLanes& lanes) override { publish(lanes.set); }
  void waited_in_cluster(const ActiveLanes& lanes) override { acquire(lanes.set); }
  void copy_started(const AsynchronousCopy& copy) override;
  void copies_committed(const ActiveLanes& lanes) override;
  void groups_awaited(const ActiveLanes& lanes, const GroupWait& wait) override;
  void phase_completed(const std::byte* barrier) override;
  void phase_awaited(Lane lane, const std::byte* barrier) override;
  bool is_done() const override { return !batch_.outcome.hazard.empty(); }

 private:
  enum class Use { read, write, atomic };

  /// A copy's hold on its source or its destination.
  struct Lease {
    std::uintptr_t first;
    std::uintptr_t end;
    /// Reads do not disturb a read, nor atomics an atomic.
    Use use;
    Lane issuer;
    const std::byte* barrier;
    bool is_phase_over = false;
    /// How many groups its thread has committed since it started.
    std::uint64_t commits = 0;
    /// The threads that know of the copy's end.
    LaneSet informed;
    bool is_published = false;
  };

  void check(const Accesses& accesses, Use use, std::string_view kind);
  void report(const Accesses& accesses, Lane lane, std::string_view kind, const Lease& lease);
  void publish(const LaneSet& writers);
  void acquire(const LaneSet& readers);
  void inform(const LaneSet& senders, const LaneSet& receivers);
  void add(const Lease& lease);

  Batch& batch_;
  /// The oldest first.
  std::vector<Lease> leases_;
};

}  // namespace kerndiff::emulator
