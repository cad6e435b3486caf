#pragma once

#include <map>
#include <string_view>

#include "harness/emulator/checks/race_rules.hpp"
#include "harness/emulator/checks/race_screen.hpp"
#include "harness/emulator/machine/batch.hpp"

namespace kerndiff::emulator {

/// Finds races in shared and global memory, and reads of shared memory that nobody wrote.
class RaceCheck : public Observer {
 public:
  explicit RaceCheck(Batch& batch);

  void blocks_started() override;
  void loaded(const Accesses& accesses, const Load& load) override;
  void stored(const Accesses& accesses, const LaneSet& changed) override;
  void updated(const Accesses& accesses, const AtomicUpdate& update) override;
  void freed(Address address) override { buffers_.erase(address); }
  void fenced(const ActiveLanes& lanes, Scope scope) override { order_.fence(lanes, scope); }
  void barrier_opened(const ActiveLanes& arrived, const LaneSet& waiting) override;
  void warp_met(std::size_t warp, Word lanes) override;
  void arrived_in_cluster(const ActiveLanes& lanes) override;
  void waited_in_cluster(const ActiveLanes& lanes) override;
  bool is_done() const override { return !batch_.outcome.hazard.empty(); }

 private:
  /// A buffer, or the shared memory of all the batch's blocks.
  struct Watched {
    Watched(std::size_t bytes, SimdTarget target);

    RaceScreen screen;
    /// Whether the screen has all accesses that may still matter, and the shadow none.
    bool is_screened = true;
    ShadowMemory shadow;
    bool is_written = false;
    /// How many plain loads of a buffer came before its first write.
    std::uint64_t early_loads = 0;
  };

  /// Where the histories of some accesses are.
  struct Histories {
    Watched& memory;
    std::size_t start;

    template <class Visit>
    void for_each_cell(const Accesses& accesses, Lane lane, const Visit& visit) const {
      memory.shadow.for_each_cell(start + accesses.offset_of(lane), accesses.size, visit);
    }
  };

  Histories histories_of(const Accesses& accesses);
  /// If they do not pass, or may not be screened, the shadow gets all that the screen had.
  bool passes_screen(const Histories& histories, const Accesses& accesses, LoggedAccess access,
                     bool may_pass);
  void leave_screen(Watched& memory);
  bool may_be_unwritten(const Histories& histories, const Accesses& accesses, const Load& load);
  void check_loads(const Histories& histories, const Accesses& accesses, const Load& load);
  void check_stores(const Histories& histories, const Accesses& accesses, const LaneSet& changed);
  void report_race(const Accesses& accesses, Lane lane, std::string_view kind, Touch rival);
  void report(const Accesses& accesses, Lane lane, std::string_view kind, std::string_view finding);

  Batch& batch_;
  HappensBefore order_;
  /// Of the latest arrival at any cluster's barrier.
  Time cluster_stamp_ = no_time;
  std::map<Address, Watched> buffers_;
  Watched shared_;
  Time last_shared_access_ = no_time;
};

}  // namespace kerndiff::emulator
