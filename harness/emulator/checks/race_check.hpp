#pragma once

#include <map>
#include <string_view>
#include <vector>

#include "harness/emulator/checks/race_rules.hpp"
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
  struct WatchedBuffer {
    ShadowMemory shadow;
    bool is_written = false;
    /// How many plain loads came before its first write.
    std::uint64_t early_loads = 0;
  };

  /// Loads of shared memory that cannot race yet. They matter only to a write that comes before the
  /// next barrier, so most are never looked at again.
  struct PostponedLoads {
    ActiveLanes lanes;
    Time time;
    std::size_t start;
    std::size_t size;
    Touch::Kind kind;
  };

  /// Where the histories of some accesses are.
  struct Histories {
    ShadowMemory& shadow;
    std::size_t start;
    /// Whether there were loads that they do not show.
    bool lack_loads;
  };

  WatchedBuffer& buffer_of(const Region& region);
  Histories histories_of(const Accesses& accesses, bool writes);
  bool can_skip_loads(const Accesses& accesses);
  bool try_to_postpone_loads(const Accesses& accesses, const Load& load);
  void record_postponed_loads();
  void report_race(const Accesses& accesses, Lane lane, std::string_view kind, Touch rival);
  void report(const Accesses& accesses, Lane lane, std::string_view kind, std::string_view finding);

  Batch& batch_;
  HappensBefore order_;
  /// Of the latest arrival at any cluster's barrier.
  Time cluster_stamp_ = no_time;
  std::map<Address, WatchedBuffer> buffers_;
  ShadowMemory shared_;
  Time last_shared_write_ = no_time;
  std::vector<PostponedLoads> postponed_;
  /// The offsets of each one's whole warps, end to end.
  std::vector<Word> postponed_offsets_;
};

}  // namespace kerndiff::emulator
