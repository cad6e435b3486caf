#include "harness/emulator/machine/access.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cstring>

#include "harness/emulator/machine/turn.hpp"

namespace kerndiff::emulator {
namespace {

/// Turns offsets within a lane's own stack, counted from `start`, into offsets within them all.
void interleave(const LocalMemory& stacks, Word start, Places& places) {
  Word* const offsets = places.offsets.data();
  for_each_lane_in_simd(places.lanes.first_warp, places.lanes.end_warp, [&](Lane lane) {
    offsets[lane] = stacks.index_of(static_cast<Word>(lane), start + offsets[lane]);
  });
}

/// Stores the low `size` bytes of `value`, and tells whether they were there already.
bool replace(std::byte* place, Word value, std::size_t size) {
  const auto with_size = [&](std::size_t bytes) {
    const bool is_same = std::memcmp(place, &value, bytes) == 0;
    std::memcpy(place, &value, bytes);
    return is_same;
  };
  return size == sizeof(Word) ? with_size(sizeof(Word)) : with_size(size);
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
  const Lane leader = places.lanes.leader();
  const Word* const low = batch_.registers.read(memory.base);
  const Word* const high = memory.base.words > 1 ? low + batch_.registers.lanes() : nullptr;
  const Address address =
      memory.at(low[leader] | Address{high == nullptr ? 0 : high[leader]} << 32);
  if (find(leader, address) == nullptr) {
    places.lanes.set = LaneSet::of(leader);
    return false;
  }

  // The others are compared with the leader by the low words of their bases.
  const std::uint64_t before = address - first_;
  const auto limited = [](std::uint64_t bytes, Word until_wrap) {
    return static_cast<Word>(std::min<std::uint64_t>({bytes, until_wrap, Reach::max_range / 2}));
  };
  const Word below = limited(before, low[leader]) & -static_cast<Word>(size_);
  const Reach reach{.low_row = low,
                    .high_row = high,
                    .high = high == nullptr ? 0 : high[leader],
                    .lowest = low[leader] - below,
                    .range = below + limited(span_ - 1 - before, ~low[leader]),
                    .alignment = static_cast<Word>(size_)};
  const SimdTarget target = batch_.program().settings.simd_target;
  survey(target, reach, shared_offsets_, places);

  if (found_in_ == Space::local) {
    const auto start = static_cast<Word>(local_offset_ + before - below);
    simd_versions<interleave>[target](batch_.local_memory, start, places);
    places.base = batch_.local_memory.at(0, 0);
    using enum Places::Pattern;
    places.pattern = places.pattern == same ? consecutive : scattered;
  } else {
    places.base = data_ + (before - below);
  }
  if (needs_claims_) {
    batch_.turn.claim(places, size_, use_of(kind_, order_));
  }
  return true;
}

void Access::claim_in_turn(const std::byte* first, std::size_t stride, std::size_t count) const {
  batch_.turn.claim(first, size_, stride, count, use_of(kind_, order_));
}

bool Access::is_speculative() const {
  return batch_.turn.is_speculative();
}

void Access::store_observed(const Places& places, std::size_t offset, std::size_t size,
                            const Word* row, bool is_strong) const {
  LaneSet changed;
  places.lanes.for_each([&](Lane lane) {
    if (!replace(places.of(lane) + offset, row[lane], size)) {
      changed.insert(lane);
    }
  });
  Accesses stores = describe(places.lanes, places.base + offset, is_strong);
  stores.size = size;
  stores.offsets = places.offsets.data();
  batch_.observers.notify(&Observer::stored, stores, changed);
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
    if (Region stack = batch_.dynamic_stack(*frame); address >= stack.address) {
      return stack;
    }
  }
  return {.address = first_local_address + frame->local_offset,
          .size = space_ == Space::parameter ? function.frame_end : function.variables_end,
          .name = "stack frame"};
}

}  // namespace kerndiff::emulator
