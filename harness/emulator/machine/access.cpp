#include "harness/emulator/machine/access.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cstring>

#include "harness/emulator/machine/turn.hpp"

namespace kerndiff::emulator {
namespace {

/// Turns offsets within a lane's own stack, counted from `start`, into offsets within them all.
void interleave(const LocalMemory& stacks, Word start, Places& places) {
  Word* const values = places.own_values.data();
  const std::size_t first = places.lanes.first_lane();
  const std::size_t end = places.lanes.end_warp * warp_size;
  if (places.offsets.step) {
    for (Lane lane = end; lane-- > first;) {
      values[lane] = places.offsets[lane];
    }
  }
  for_each_lane_in_simd(places.lanes.first_warp, places.lanes.end_warp, [&](Lane lane) {
    values[lane] = stacks.index_of(static_cast<Word>(lane), start + values[lane]);
  });
  places.offsets = {values};
}

Use use_of(Access::Kind kind, Access::Order order) {
  if (kind == Access::Kind::read) {
    return Use::read;
  }
  return order == Access::Order::deferrable ? Use::update : Use::write;
}

}  // namespace

std::string describe_place(const Region* region, Address address) {
  const std::string hint = address < reserved_shared_address ? ", as through a null pointer" : "";
  if (region == nullptr) {
    return "with no buffer allocated" + hint;
  }
  const std::string which =
      fmt::format("the {}-byte {} at {:#x}", region->size, region->name, region->address);
  if (distance(*region, address) >= variable_gap * 16) {
    return "far from the nearest, " + which + hint;
  }
  return fmt::format("offset {} of {}", static_cast<std::int64_t>(address - region->address),
                     which);
}

std::string describe_access(const Batch& batch, const Accesses& accesses, Lane lane) {
  const std::size_t offset = accesses.offset_of(lane);
  const Address address =
      accesses.region.address +
      (accesses.space == Space::shared ? offset % batch.shared_bytes_per_block() : offset);
  return fmt::format("{} memory, {}", name_of(accesses.space),
                     describe_place(&accesses.region, address));
}

bool Access::locate_together(const MemoryOperand& memory, Places& places) {
  RegisterFile& registers = batch_.registers;
  const Lane leader = places.lanes.leader();
  const Register low = memory.base.slice(0, 1);
  const Register high = memory.base.slice(1, 1);
  const bool has_one_high = memory.base.words == 1 || registers.uniform(high);
  const bool is_affine = has_one_high && registers.form(low) != RegisterFile::Form::general &&
                         registers.lattice().has_groups();
  const Word* const samples = registers.samples(low);
  BaseRows rows{is_affine ? nullptr : registers.read(low),
                has_one_high ? nullptr : registers.read(high)};
  if (memory.base.words > 1) {
    rows.wanted_high = has_one_high ? *registers.samples(high) : rows.high[leader];
  }
  const Word leaders = is_affine ? registers.lattice().value_in(leader, samples) : rows.low[leader];
  const Address address = memory.at(leaders | Address{rows.wanted_high} << 32);
  if (find(leader, address) == nullptr) {
    places.lanes.set = LaneSet::of(leader);
    return false;
  }
  if (!is_affine || !try_pattern(low, leaders, address, places)) {
    if (is_affine) {
      registers.lattice().write_groups(places.own_values.data(), samples);
      places.offsets = {places.own_values.data(), 0, samples[1] - samples[0]};
    }
    survey_around(rows, leaders, address, places);
  }
  if (needs_claims_) {
    batch_.turn.claim(places, size_, use_of(kind_, order_));
  }
  return true;
}

bool Access::try_pattern(Register low, Word leaders, Address address, Places& places) const {
  const Lattice& lattice = batch_.registers.lattice();
  const Word* const samples = batch_.registers.samples(low);
  const ValueRange* const range = batch_.registers.range(low);
  const bool is_local = found_in_ == Space::local;
  if (range == nullptr || (is_local && range->low != range->high) ||
      (shared_offsets_ != nullptr && shared_offsets_ != batch_.shared_offsets())) {
    return false;
  }
  const Address lowest = address - (leaders - range->low);
  OffsetPatterns::Samples offsets{};
  Word bits = 0;
  for (std::size_t index = 0; index < offsets.size(); ++index) {
    offsets[index] = is_local ? static_cast<Word>(lattice.sample_lanes()[index] * sizeof(Word))
                              : samples[index] - range->low;
    bits |= samples[index] - range->low;
  }
  if ((bits & (size_ - 1)) != 0 || !reaches(lowest) ||
      !reaches(lowest + (range->high - range->low))) {
    return false;
  }
  if (shared_offsets_ != nullptr) {
    offsets.back() += static_cast<Word>(shared_offsets_[lattice.sample_lanes().back() / warp_size]);
  }
  places.offsets = batch_.offset_patterns.find(lattice, offsets);
  places.base = is_local ? batch_.local_memory.at(0, local_offset_ + (lowest - first_))
                         : data_ + (lowest - first_);
  return true;
}

/// The others are compared with the leader by the low words of their bases.
void Access::survey_around(const BaseRows& rows, Word leaders, Address address,
                           Places& places) const {
  const std::uint64_t before = address - first_;
  const auto limited = [](std::uint64_t bytes, Word until_wrap) {
    return static_cast<Word>(std::min<std::uint64_t>({bytes, until_wrap, Reach::max_range / 2}));
  };
  const Word below = limited(before, leaders) & -static_cast<Word>(size_);
  const Reach reach{.lowest = leaders - below,
                    .range = below + limited(span_ - 1 - before, ~leaders),
                    .alignment = static_cast<Word>(size_)};
  const SimdTarget target = batch_.program().settings.simd_target;
  if (rows.low == nullptr) {
    survey_groups(target, reach, shared_offsets_, places);
  } else {
    survey(target, rows, reach, shared_offsets_, places);
  }
  if (found_in_ == Space::local) {
    const auto start = static_cast<Word>(local_offset_ + before - below);
    simd_versions<interleave>[target](batch_.local_memory, start, places);
    places.base = batch_.local_memory.at(0, 0);
  } else {
    places.base = data_ + (before - below);
  }
}

void Access::claim_in_turn(const std::byte* place) const {
  batch_.turn.claim(place, size_, use_of(kind_, order_));
}

bool Access::is_speculative() const {
  return batch_.turn.is_speculative();
}

void Access::notify_of_load(Lane lane, const std::byte* place) const {
  if (is_observed()) {
    batch_.observers.notify(&Observer::loaded, describe(ActiveLanes::of(lane), place, false),
                            Load{});
  }
}

void Access::notify_of_update(Lane lane, const std::byte* place, const AtomicUpdate& update) const {
  if (is_observed()) {
    batch_.observers.notify(&Observer::updated, describe(ActiveLanes::of(lane), place, true),
                            update);
  }
}

void Access::store_words(Lane lane, std::byte* place, const Word* words) const {
  const bool is_same = std::memcmp(place, words, size_) == 0;
  std::memcpy(place, words, size_);
  if (is_observed()) {
    const ActiveLanes lanes = ActiveLanes::of(lane);
    batch_.observers.notify(&Observer::stored, describe(lanes, place, false),
                            is_same ? LaneSet{} : lanes.set);
  }
}

/// Returns the part of a shared address that names another block of the cluster.
Address Access::choose_block(Lane lane, Address address) {
  const Address mark = address / rank_spacing;
  if (mark == 0 || mark > batch_.blocks_per_cluster() || batch_.blocks_per_cluster() == 1) {
    shared_offsets_ = batch_.shared_offsets();
    return 0;
  }
  if (!batch_.is_running(lane, mark - 1)) {
    batch_.note_hazard(lane, "an access to the shared memory of a block that has exited");
  }
  shared_offsets_ = batch_.shared_offsets(mark - 1);
  return mark * rank_spacing;
}

bool Access::admit(Lane lane, Address address) {
  Space space = space_ == Space::generic ? space_of(address) : space_;
  Address window = space_ == Space::generic ? window_of(space) : 0;
  span_ = 0;
  shared_offsets_ = nullptr;
  window += space == Space::shared ? choose_block(lane, address - window) : 0;
  const Address within = address - window;
  // Only a kernel's parameters have a space of their own. The others are on the stack.
  if (space_ == Space::parameter && within - first_local_address < first_local_address) {
    space = Space::local;
  }

  const Region frame = space == Space::local ? local_region(within) : Region{};
  const Region* region = space == Space::local ? &frame : batch_.nearest_region(space, within);
  const bool is_read_only = space == Space::constant || space == Space::parameter;
  const bool is_forbidden = is_read_only && kind_ == Kind::write;
  const bool is_misaligned = address % size_ != 0 && region != nullptr && region->holds(within, 1);
  if (region == nullptr || !region->holds(within, size_) || is_misaligned || is_forbidden) {
    const CUresult code =
        is_misaligned ? CUDA_ERROR_MISALIGNED_ADDRESS : CUDA_ERROR_ILLEGAL_ADDRESS;
    batch_.fault_at(lane, code, [&] {
      return fmt::format("{} {}-byte {} {} address {:#x}, {}",
                         is_misaligned ? "misaligned" : "illegal", size_,
                         kind_ == Kind::read ? "read from" : "write to", name_of(space), within,
                         describe_place(region, within));
    });
    return false;
  }
  first_ = window + region->address;
  span_ = region->size - size_ + 1;
  found_in_ = space;
  region_ = space == Space::local ? nullptr : region;
  data_ = region->data;
  local_offset_ = region->address - first_local_address;
  needs_claims_ = space == Space::global && batch_.turn.prepare(*region, use_of(kind_, order_));
  if (needs_claims_ && order_ == Order::after_earlier_blocks) {
    batch_.turn.wait_until_oldest();
  }
  return true;
}

Region Access::local_region(Address address) const {
  const Frame* frame = &batch_.scheduler.frame();
  while (frame->depth > 0 && address < first_local_address + frame->local_offset) {
    frame = frame->call_site.frame.get();
  }
  const Function& function = *frame->function;
  if (function.stack_pointer) {
    if (Region stack = batch_.calls.dynamic_stack(*frame); address >= stack.address) {
      return stack;
    }
  }
  return {.address = first_local_address + frame->local_offset,
          .size = space_ == Space::parameter ? function.frame_end : function.variables_end,
          .name = "stack frame"};
}

}  // namespace kerndiff::emulator
