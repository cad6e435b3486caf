#include "harness/emulator/machine/batch.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cstring>
#include <utility>

#include "harness/emulator/error.hpp"
#include "harness/emulator/machine/turn.hpp"

namespace kerndiff::emulator {
namespace {

/// Enough to hide the cost of dispatch, and few enough that registers stay in the cache.
constexpr std::size_t preferred_lanes = 1024;

/// The emulator's own limits, which are far beyond a GPU's default stack. The threads of a batch
/// with more than the preferred lanes get so much less.
constexpr std::size_t max_call_depth = 1 << 14;
constexpr std::uint64_t max_local_bytes = 1 << 20;
constexpr std::size_t max_stack_rows = 1 << 18;

/// The smallest frame that ptxas was seen to give a recursive function, from sm_80 to sm_120.
constexpr std::uint64_t least_recursive_frame_bytes = 16;

/// A thread that faulted may have held a lock, so the survivors do not get forever.
constexpr std::uint64_t max_loops_after_fault = 1 << 16;

std::size_t block_lanes_of(const LaunchShape& shape) {
  return round_up(shape.block.volume(), warp_size);
}

std::size_t blocks_per_batch(const LaunchShape& shape) {
  if (shape.grid_workspace != 0) {
    return shape.grid.volume();
  }
  const std::uint64_t in_cluster = shape.cluster.volume();
  return std::clamp<std::uint64_t>(
      preferred_lanes / block_lanes_of(shape) / in_cluster * in_cluster, in_cluster,
      shape.grid.volume());
}

Lattice lattice_of(const Launch& launch) {
  const auto [x, y, z] = launch.shape.block;
  return {{x, y, z}, blocks_per_batch(launch.shape), launch.program.settings.simd_target};
}

}  // namespace

std::uint64_t batch_count(const LaunchShape& shape) {
  return (shape.grid.volume() - 1) / blocks_per_batch(shape) + 1;
}

Batch::Batch(Launch& launch, DeviceMemory& memory, Turn& own_turn)
    : device_memory(memory),
      turn(own_turn),
      scheduler(launch.program.settings,
                blocks_per_batch(launch.shape) * block_lanes_of(launch.shape) / warp_size),
      registers(lattice_of(launch), launch.program.fixed_rows, launch.program.transient_rows,
                launch.program.settings.simd_target),
      local_memory(registers.lanes(), launch.program.settings.simd_target),
      open_results(launch.program.settings.open),
      barriers(scheduler, registers, observers, block_lanes_of(launch.shape) / warp_size),
      warp_meetings(scheduler, registers, observers, open_results),
      whole_warps(registers.lanes() / warp_size),
      cluster_barriers(*this,
                       launch.shape.cluster.volume() * block_lanes_of(launch.shape) / warp_size),
      places(registers.lanes()),
      launch_(launch),
      lanes_per_block_(block_lanes_of(launch.shape)),
      block_capacity_(blocks_per_batch(launch.shape)),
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
  shared_bytes_.resize(bytes_per_block * block_capacity_);
  std::byte* next = shared_bytes_.data();
  for (Region& region : shared_regions_) {
    region.data = next;
    next += round_up(region.size, sizeof(Word));
  }
  const std::size_t ranks = blocks_per_cluster();
  const std::size_t warps = registers.lanes() / warp_size;
  shared_offsets_.assign(1 + ranks, std::vector<std::size_t>(warps));
  for (std::size_t warp = 0; warp < warps; ++warp) {
    const std::size_t block = warp * warp_size / lanes_per_block_;
    shared_offsets_[0][warp] = block * bytes_per_block;
    for (std::size_t rank = 0; rank < ranks; ++rank) {
      shared_offsets_[1 + rank][warp] = (block / ranks * ranks + rank) * bytes_per_block;
    }
  }
}

bool Batch::is_running(Lane lane, std::size_t rank) const {
  const std::size_t warps = lanes_per_block_ / warp_size;
  const std::size_t block =
      lane / lanes_per_block_ / blocks_per_cluster() * blocks_per_cluster() + rank;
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
        row[lane] = lane < lanes_per_block_ ? value_of(preset, lane) : row[lane - lanes_per_block_];
      }
      registers.look_for_affine(preset.row, launch_.shape.block.volume(), lanes_per_block_);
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
  if (launch_.kernel.frame_end > max_stack_bytes ||
      !has_room(launch_.kernel.rows + program().transient_rows, end_of(*kernel_frame_))) {
    throw Unsupported("room for this kernel's local memory and registers");
  }
  // A GPU starts blocks in order, and a block that waits for an earlier one relies on that.
  const bool is_reversed =
      program().settings.order == ThreadOrder::downward && !program().may_wait_for_other_blocks();
  first_block_ = (is_reversed ? batch_count(launch_.shape) - 1 - number : number) * block_capacity_;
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
  std::size_t even = std::min<std::size_t>(blocks, 2);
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
    std::fill_n(row + block * lanes_per_block_, lanes_per_block_, value_in(block));
  }
}

void Batch::start_blocks() {
  if (blocks_per_cluster() > 1 &&
      std::ranges::max(shared_regions_, {}, &Region::address).address >= rank_spacing / 2) {
    throw Unsupported("room for clusters in a module with so many shared variables");
  }
  const std::size_t blocks = std::min(block_capacity_, launch_.shape.grid.volume() - first_block_);
  const std::size_t warps_per_block = lanes_per_block_ / warp_size;
  LaneSet lanes;
  lanes.insert_warps(0, blocks * warps_per_block);
  for (std::size_t block = 1; block <= blocks; ++block) {
    lanes.warps[block * warps_per_block - 1] >>= lanes_per_block_ - launch_.shape.block.volume();
  }
  for (const Preset* preset : block_presets_) {
    fill_by_block(*preset, blocks);
  }
  fill_unwritten(shared_bytes_.data(), shared_bytes_.size());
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
    enter_frame();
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
  if (!scheduler.live().empty()) {
    throw Error(CUDA_ERROR_LAUNCH_TIMEOUT,
                "deadlock: every thread waits at a barrier or a warp operation that cannot "
                "complete, first " +
                    describe_thread(ActiveLanes::of(scheduler.live()).leader()));
  }
}

void Batch::enter_frame() {
  const Frame& frame = scheduler.frame();
  registers.select_frame(frame.first_row, frame.function->rows);
  local_memory.reserve(end_of(frame));
}

std::uint64_t Batch::end_of(const Frame& frame) const {
  if (!frame.function->stack_pointer) {
    return frame.local_offset + frame.function->frame_end;
  }
  const Region stack = dynamic_stack(frame);
  return stack.address + stack.size - first_local_address;
}

bool Batch::has_room(std::size_t rows, std::uint64_t local_bytes) const {
  const std::size_t shares = round_up(registers.lanes(), preferred_lanes) / preferred_lanes;
  return rows <= max_stack_rows / shares && local_bytes <= max_local_bytes / shares;
}

Region Batch::dynamic_stack(const Frame& frame) const {
  constexpr std::uint64_t unit = LocalMemory::chunk_size;
  return {.address =
              first_local_address + round_up(frame.local_offset + frame.function->frame_end, unit),
          .size = round_up(device_memory.limits.stack_bytes, unit),
          .name = "dynamic stack"};
}

std::uint64_t Batch::callee_offset() const {
  return round_up(end_of(scheduler.frame()),
                  std::max(program().frame_alignment, LocalMemory::chunk_size));
}

/// A driver makes room for one frame of each function by itself, so only further ones count, each
/// with the least that ptxas could make of it. A debug build keeps recursion and variables that the
/// optimiser removes, and must run wherever the optimised build does, so its calls take a byte
/// each.
std::uint64_t Batch::recursion_bytes_after_call(const Function& function) const {
  const Frame& caller = scheduler.frame();
  const std::uint64_t bytes =
      program().is_debug_build
          ? 1
          : least_recursive_frame_bytes + function.variables_end - function.signature_end;
  for (const Frame* frame = &caller; frame != nullptr; frame = frame->call_site.frame.get()) {
    if (frame->function == &function) {
      return caller.recursion_bytes + bytes;
    }
  }
  return caller.recursion_bytes;
}

bool Batch::call(const LaneSet& lanes, const Function& function) {
  const Frame& caller = scheduler.frame();
  const Frame callee{.function = &function,
                     .call_site = {scheduler.position().frame, scheduler.position().step - 1},
                     .depth = caller.depth + 1,
                     .first_row = caller.first_row + caller.function->rows,
                     .local_offset = callee_offset(),
                     .recursion_bytes = recursion_bytes_after_call(function)};
  if (const std::uint64_t limit = device_memory.limits.stack_bytes;
      callee.recursion_bytes > limit) {
    outcome.overflowed_stack |= outcome.code == CUDA_SUCCESS;
    ActiveLanes::of(lanes).for_each([&](Lane lane) {
      fault_at(lane, CUDA_ERROR_ILLEGAL_ADDRESS, [&] {
        return fmt::format(
            "stack overflow in a call of {}, {} calls deep, with a stack of {} bytes "
            "(raise `stack_bytes` if the recursion ends)",
            function.name, callee.depth, limit);
      });
    });
    return false;
  }
  if (callee.depth > max_call_depth ||
      !has_room(callee.first_row + function.rows, end_of(callee))) {
    throw Unsupported(
        fmt::format("room for a call of {}, {} calls deep", function.name, callee.depth));
  }
  local_memory.reserve(end_of(callee));
  scheduler.transfer(lanes, {std::make_shared<Frame>(callee), function.entry});
  return true;
}

void Batch::return_from_function() {
  const LaneSet lanes = active().set;
  const Frame& frame = scheduler.frame();
  for (const auto& [rows, offset] : frame.function->register_results) {
    local_memory.store(active(), frame.local_offset + offset, registers.read(rows), rows.words);
  }
  const Position& call_site = frame.call_site;
  if (call_site.frame == nullptr) {
    exit(lanes);
  } else {
    scheduler.transfer(lanes, {call_site.frame, call_site.step + 1});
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
      launch_.shape.grid.coordinates(index_in_grid(first_block + lane / lanes_per_block_));
  const Dimensions thread = launch_.shape.block.coordinates(lane % lanes_per_block_);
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
