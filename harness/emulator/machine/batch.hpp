#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness/emulator/machine/batching.hpp"
#include "harness/emulator/machine/call_stack.hpp"
#include "harness/emulator/machine/clusters.hpp"
#include "harness/emulator/machine/collectives.hpp"
#include "harness/emulator/machine/launch.hpp"
#include "harness/emulator/machine/local_memory.hpp"
#include "harness/emulator/machine/observer.hpp"
#include "harness/emulator/machine/places.hpp"
#include "harness/emulator/machine/registers.hpp"
#include "harness/emulator/machine/scheduler.hpp"
#include "harness/emulator/machine/whole_warps.hpp"

namespace kerndiff::emulator {

class Turn;

/// The machine that steps act on: one or more whole blocks, run together. Each host thread of a
/// launch has one, and reuses it until the grid is done, so its memory does not grow with the grid.
class Batch {
 public:
  Batch(Launch& launch, const Batching& batching, DeviceMemory& memory, Turn& own_turn);

  /// Runs the batch with this number, and adds to `outcome`. Throws Error if the launch cannot go
  /// on.
  void run(std::uint64_t number);

  const ActiveLanes& active() const { return scheduler.active(); }
  const Program& program() const { return launch_.program; }
  /// Only for a turn that is alone.
  DeviceQueue& queue() { return launch_.queue; }
  std::size_t lanes_per_block() const { return batching_.lanes_per_block(); }
  /// The place, in the order of blocks, of the one that has the lowest lanes.
  std::uint64_t first_block() const { return first_block_; }
  /// The count of the launch's steps stands in for time.
  std::uint64_t read_clock();
  std::uint64_t read_grid_number() const {
    return open_results.grid_number(launch_.shape.grid_number);
  }
  /// The steps of the turn that has ended.
  std::uint64_t take_steps() { return std::exchange(steps_executed_, 0); }

  void exit(const LaneSet& lanes);

  /// The region of a space other than local that is closest to `address`, or null. For shared
  /// memory its data is that of the first block.
  const Region* nearest_region(Space space, Address address) const;
  /// For each warp, how far the shared memory of its block is from that of the first block.
  const std::size_t* shared_offsets() const { return shared_offsets_[0].data(); }
  /// The same for the block of this rank in each warp's cluster.
  const std::size_t* shared_offsets(std::size_t rank) const {
    return shared_offsets_[rank + 1].data();
  }
  const std::vector<Region>& shared_regions() const { return shared_regions_; }
  std::size_t shared_bytes_per_block() const { return shared_bytes_.size() / batching_.capacity(); }
  std::size_t blocks_per_cluster() const { return launch_.shape.cluster.volume(); }
  /// Whether the block of this rank in a lane's cluster has a thread left.
  bool is_running(Lane lane, std::size_t rank) const;

  /// The index of a byte within the shared memory of all the batch's blocks.
  std::size_t shared_index(const std::byte* byte) const { return byte - shared_bytes_.data(); }
  std::size_t shared_size() const { return shared_bytes_.size(); }
  /// What a GPU gives each block, in its unit of allocation and without the driver's own part.
  std::uint64_t allocated_shared_bytes() const;

  /// Ends one thread. The others run on, so that all who meet the fault are counted. Only the
  /// first fault is described.
  void fault(Lane lane, CUresult code, const std::function<std::string()>& describe);
  /// The same, with the thread and the source line added to `cause`.
  void fault_at(Lane lane, CUresult code, const std::function<std::string()>& cause);
  /// As the driver writes it: "block: [0,0,0], thread: [1,0,0]".
  std::string describe_thread(Lane lane) const { return describe_thread(lane, first_block_); }
  /// The same for the thread that had the lane in another batch.
  std::string describe_thread(Lane lane, std::uint64_t first_block) const;
  void note_unspecified(std::string_view operation);
  /// Keeps the first.
  void note_hazard(Lane lane, const std::string& hazard);

  DeviceMemory& device_memory;
  Turn& turn;
  /// Of the current turn.
  Outcome outcome;
  Observers observers;
  Scheduler scheduler;
  RegisterFile registers;
  LocalMemory local_memory;
  CallStack calls;
  OpenResults open_results;
  Barriers barriers;
  WarpMeetings warp_meetings;
  WholeWarps whole_warps;
  ClusterBarriers cluster_barriers;
  /// Serves each load and store in turn.
  Places places;
  OffsetPatterns offset_patterns;

 private:
  void map_shared_memory();
  void fill_presets();
  Word value_of(const Preset& preset, std::uint64_t index) const;
  std::uint64_t index_in_grid(std::uint64_t place) const;
  void fill_by_block(const Preset& preset, std::size_t blocks);
  void start_blocks();
  void run_to_completion();
  std::string with_place(Lane lane, const std::string& event) const;

  Launch& launch_;
  Batching batching_;
  Region parameters_;
  std::vector<const Preset*> block_presets_;
  std::vector<Region> shared_regions_;
  std::vector<std::byte, boost::alignment::aligned_allocator<std::byte, cache_line>> shared_bytes_;
  std::vector<std::vector<std::size_t>> shared_offsets_;
  std::shared_ptr<const Frame> kernel_frame_;
  std::uint64_t first_block_ = 0;
  std::uint64_t steps_executed_ = 0;
  std::uint64_t loops_at_fault_ = 0;
  bool threads_exited_ = false;
};

}  // namespace kerndiff::emulator
