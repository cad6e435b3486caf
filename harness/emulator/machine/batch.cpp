#include "harness/emulator/machine/batch.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cstring>
#include <utility>

#include "harness/emulator/error.hpp"
#include "harness/emulator/machine/turn.hpp"

namespace kerndiff::emulator {
namespace {

/// A thread that faulted may have held a lock, so the survivors do not get forever.
constexpr std::uint64_t max_loops_after_fault = 1 << 16;

Lattice lattice_of(const Launch& launch, std::size_t blocks) {
  const auto [x, y, z] = launch.shape.block;
  return {{x, y, z}, blocks, launch.program.settings.simd_target};
}

}  // namespace

Batch::Batch(Launch& launch, const Batching& batching, DeviceMemory& memory, Turn& own_turn)
    : device_memory(memory),
      turn(own_turn),
      scheduler(launch.program.settings, batching.capacity() * batching.warps_per_block()),
      registers(lattice_of(launch, batching.capacity()), launch.program.fixed_rows,
                launch.program.transient_rows, launch.program.settings.simd_target),
      local_memory(registers.lanes(), launch.program.settings.simd_target),
      calls(*this),
      open_results(launch.program.settings.open),
      barriers(scheduler, registers, observers, batching.warps_per_block()),
      warp_meetings(scheduler, registers, observers, open_results),
      whole_warps(registers.lanes() / warp_size),
      cluster_barriers(*this, launch.shape.cluster.volume() * batching.warps_per_block()),
      places(registers.lanes()),
      launch_(launch),
      batching_(batching),
      parameters_{first_parameter_address, launch.parameters.size(), "parameter list",
                  launch.parameters.data()},
      kernel_frame_(std::make_shared<Frame>(Frame{.function = &launch.kernel})) {
  map_shared_memory();
  fill_presets();
}

void Batch::map_shared_memory() {
  shared_regions_ = shared_variables_of(program(), launch_.kernel);
  shared_regions_.push_back(
      {first_dynamic_shared_address, launch_.shape.dynamic_shared_bytes, "dynamic shared memory"});
  std::size_t bytes_per_block = 0;
  for (const Region& region : shared_regions_) {
    bytes_per_block += round_up(region.size, sizeof(Word));
  }
  shared_bytes_.resize(bytes_per_block * batching_.capacity());
  std::byte* next = shared_bytes_.data();
  for (Region& region : shared_regions_) {
    region.data = next;
    next += round_up(region.size, sizeof(Word));
  }
  const std::size_t ranks = blocks_per_cluster();
  const std::size_t warps = registers.lanes() / warp_size;
  shared_offsets_.assign(1 + ranks, std::vector<std::size_t>(warps));
  for (std::size_t warp = 0; warp < warps; ++warp) {
    const std::size_t block = warp * warp_size / lanes_per_block();
    shared_offsets_[0][warp] = block * bytes_per_block;
    for (std::size_t rank = 0; rank < ranks; ++rank) {
      shared_offsets_[1 + rank][warp] = (block / ranks * ranks + rank) * bytes_per_block;
    }
  }
}

bool Batch::is_running(Lane lane, std::size_t rank) const {
  const std::size_t warps = batching_.warps_per_block();
  const std::size_t block =
      lane / lanes_per_block() / blocks_per_cluster() * blocks_per_cluster() + rank;
  return scheduler.live().count_in(block * warps, warps) > 0;
}

std::uint64_t Batch::allocated_shared_bytes() const {
  constexpr std::uint64_t unit_from_sm_80_on = 128;
  std::uint64_t bytes = 0;
  for (const Region& region : shared_regions_) {
    bytes += region.address == reserved_shared_address ? 0 : region.size;
  }
  return round_up(bytes, unit_from_sm_80_on);
}

void Batch::fill_presets() {
  for (const Preset& preset : program().presets) {
    if (preset.varies == Preset::Varies::by_block) {
      block_presets_.push_back(&preset);
    } else if (preset.varies == Preset::Varies::by_thread) {
      Word* const row = registers.row(preset.row);
      for (Lane lane = 0; lane < registers.lanes(); ++lane) {
        row[lane] =
            lane < lanes_per_block() ? value_of(preset, lane) : row[lane - lanes_per_block()];
      }
      registers.look_for_affine(preset.row, launch_.shape.block.volume(), lanes_per_block());
    } else {
      registers.fill(preset.row, value_of(preset, 0), {.is_everyone = true});
    }
  }
}

Word Batch::value_of(const Preset& preset, std::uint64_t index) const {
  if (!preset.parameter_offset) {
    return preset.value(launch_.shape, index);
  }
  // One that lies beyond this kernel's parameters is for another kernel.
  Word word = 0;
  if (*preset.parameter_offset + sizeof word <= parameters_.size) {
    std::memcpy(&word, parameters_.data + *preset.parameter_offset, sizeof word);
  }
  return word;
}

void Batch::run(std::uint64_t number) {
  calls.require_room(*kernel_frame_);
  // A GPU starts blocks in order, and a block that waits for an earlier one relies on that.
  const bool is_reversed =
      program().settings.order == ThreadOrder::downward && !program().may_wait_for_other_blocks();
  first_block_ = batching_.first_block(is_reversed ? batching_.batches() - 1 - number : number);
  const std::uint64_t earlier_barriers = barriers.times_opened();
  start_blocks();
  run_to_completion();
  outcome.barriers += barriers.times_opened() - earlier_barriers;
}

std::uint64_t Batch::read_clock() {
  return open_results.time(turn.earlier_steps() + steps_executed_);
}

std::uint64_t Batch::index_in_grid(std::uint64_t place) const {
  const std::uint64_t ranks = blocks_per_cluster();
  if (program().settings.reverses_blocks) {
    place = launch_.shape.grid.volume() - ranks - place / ranks * ranks + place % ranks;
  }
  return ranks == 1 ? place : block_at(launch_.shape, place);
}

void Batch::fill_by_block(const Preset& preset, std::size_t blocks) {
  const auto value_in = [&](std::size_t block) {
    return value_of(preset, index_in_grid(first_block_ + block));
  };
  const Word first = value_in(0);
  const Word step = blocks > 1 ? value_in(1) - first : 0;
  const Word row_length = launch_.shape.grid.x;
  const bool is_in_one_row =
      blocks_per_cluster() == 1 && first_block_ % row_length + blocks <= row_length;
  std::size_t even = is_in_one_row ? blocks : std::min<std::size_t>(blocks, 2);
  while (even < blocks && value_in(even) == static_cast<Word>(first + even * step)) {
    ++even;
  }
  if (even == blocks) {
    std::fill_n(registers.samples(preset.row), warp_size, first);
    registers.samples(preset.row)[Lattice::digits] += step;
    return registers.adopt_samples(preset.row);
  }
  Word* const row = registers.row(preset.row);
  for (std::size_t block = 0; block < blocks; ++block) {
    std::fill_n(row + block * lanes_per_block(), lanes_per_block(), value_in(block));
  }
}

void Batch::start_blocks() {
  if (blocks_per_cluster() > 1 &&
      std::ranges::max(shared_regions_, {}, &Region::address).address >= rank_spacing / 2) {
    throw Unsupported("room for clusters in a module with so many shared variables");
  }
  const std::size_t blocks = batching_.blocks_from(first_block_);
  const std::size_t warps_per_block = batching_.warps_per_block();
  LaneSet lanes;
  lanes.insert_warps(0, blocks * warps_per_block);
  for (std::size_t block = 1; block <= blocks; ++block) {
    lanes.warps[block * warps_per_block - 1] >>= lanes_per_block() - launch_.shape.block.volume();
  }
  for (const Preset* preset : block_presets_) {
    fill_by_block(*preset, blocks);
  }
  if (program().settings.zeroes_shared) {
    std::ranges::fill(shared_bytes_, std::byte{});
  } else {
    fill_unwritten(shared_bytes_.data(), shared_bytes_.size());
  }
  // Code may read these before it writes them, and must not learn which blocks ran here before.
  registers.fill(carry_flag, 0, {.is_everyone = true});
  local_memory.shrink(launch_.kernel.variables_end);
  barriers.reset();
  whole_warps.reset();
  cluster_barriers.reset();
  observers.notify(&Observer::blocks_started);
  scheduler.start(lanes, {kernel_frame_, launch_.kernel.entry});
}

void Batch::run_to_completion() {
  const std::vector<Step>& steps = program().steps;
  const std::uint16_t* const started = program().instructions_started.data();
  outcome.steps_run.resize(program().settings.measures_coverage ? steps.size() : 0);
  std::uint8_t* const marks = outcome.steps_run.empty() ? nullptr : outcome.steps_run.data();
  while (scheduler.switch_split()) {
    turn.poll();
    observers.drop_those_done();
    calls.enter_frame();
    const std::size_t threads = scheduler.active_count();
    std::uint64_t instructions = 0;
    do {
      ++steps_executed_;
      const std::size_t step = scheduler.advance();
      instructions += started[step];
      if (marks != nullptr) {
        marks[step] = 1;
      }
      steps[step](*this);
    } while (scheduler.may_continue());
    outcome.instructions += instructions * threads;

    if (std::exchange(threads_exited_, false)) {
      barriers.notice_exits();
      cluster_barriers.notice_exits();
    }
    warp_meetings.hold_meetings();
    if (warp_meetings.missed_a_lane()) {
      note_unspecified("a shuffle from a lane that does not take part");
    }
    if (outcome.code != CUDA_SUCCESS &&
        scheduler.loops_taken() - loops_at_fault_ > max_loops_after_fault) {
      throw Error(outcome.code, outcome.message);
    }
  }
  if (!scheduler.stuck().empty()) {
    const ActiveLanes stuck = ActiveLanes::of(scheduler.stuck());
    outcome.faulting_threads += outcome.code == CUDA_SUCCESS ? stuck.count() : 0;
    throw Error(CUDA_ERROR_LAUNCH_TIMEOUT,
                "the kernel enters a loop that has no way out; " + describe_thread(stuck.leader()));
  }
  if (!scheduler.live().empty()) {
    throw Error(CUDA_ERROR_LAUNCH_TIMEOUT,
                "deadlock: every thread waits at a barrier or a warp operation that cannot "
                "complete, first " +
                    describe_thread(ActiveLanes::of(scheduler.live()).leader()));
  }
}

void Batch::exit(const LaneSet& lanes) {
  scheduler.retire(lanes);
  threads_exited_ = true;
}

const Region* Batch::nearest_region(Space space, Address address) const {
  switch (space) {
    case Space::constant:
      return device_memory.constant.nearest(address);
    case Space::parameter:
      return &parameters_;
    case Space::shared:
      return &*std::ranges::min_element(
          shared_regions_, {}, [&](const Region& region) { return distance(region, address); });
    default:
      return device_memory.global.nearest(address);
  }
}

void Batch::fault(Lane lane, CUresult code, const std::function<std::string()>& describe) {
  if (outcome.code == CUDA_SUCCESS) {
    turn.go_alone();
    outcome.code = code;
    outcome.message = describe();
    loops_at_fault_ = scheduler.loops_taken();
  }
  outcome.faulting_threads += code == outcome.code ? 1 : 0;
  exit(LaneSet::of(lane));
}

void Batch::fault_at(Lane lane, CUresult code, const std::function<std::string()>& cause) {
  fault(lane, code, [&] { return with_place(lane, cause()); });
}

std::string Batch::with_place(Lane lane, const std::string& event) const {
  const SourceLine& source =
      std::prev(program().source_lines.lower_bound(scheduler.position().step))->second;
  const std::string line = source.line == 0 ? "" : fmt::format("{}:{}: ", source.file, source.line);
  return fmt::format("{}{}; {}", line, event, describe_thread(lane));
}

std::string Batch::describe_thread(Lane lane, std::uint64_t first_block) const {
  const Dimensions block =
      launch_.shape.grid.coordinates(index_in_grid(first_block + lane / lanes_per_block()));
  const Dimensions thread = launch_.shape.block.coordinates(lane % lanes_per_block());
  return fmt::format("block: [{},{},{}], thread: [{},{},{}]", block.x, block.y, block.z, thread.x,
                     thread.y, thread.z);
}

void Batch::note_hazard(Lane lane, const std::string& hazard) {
  if (outcome.hazard.empty()) {
    outcome.hazard = with_place(lane, hazard);
  }
}

void Batch::note_unspecified(std::string_view operation) {
  if (outcome.unspecified.empty()) {
    outcome.unspecified = operation;
  }
}

}  // namespace kerndiff::emulator
