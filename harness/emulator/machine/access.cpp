#include "harness/emulator/machine/access.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cstring>

namespace kerndiff::emulator {
namespace {

std::string describe_place(const Region* region, Address address) {
  if (region == nullptr) {
    return "with no buffer allocated";
  }
  const std::string which =
      fmt::format("the {}-byte {} at {:#x}", region->size, region->name, region->address);
  if (distance(*region, address) >= variable_gap * 16) {
    return "far from the nearest, " + which;
  }
  return fmt::format("offset {} of {}", static_cast<std::int64_t>(address - region->address),
                     which);
}

/// The values of a base register that lead into one region.
struct Reach {
  Word high;
  Word high_mask;
  Word lowest;
  Word range;
  Word size;
};

constexpr Word some_outside = 1;
constexpr Word not_consecutive = 2;
constexpr Word not_same = 4;

bool is_outside(const Reach& reach, Word low, Word high) {
  const Word offset = low - reach.lowest;
  const Word wrong_bits = ((high ^ reach.high) & reach.high_mask) | (offset & (reach.size - 1));
  return (wrong_bits | (offset > reach.range ? 1 : 0)) != 0;
}

/// Writes each lane's offset from the lowest value, and returns what holds for the whole warp.
Word survey(const Word* low, const Word* high, Reach reach, Word* __restrict offsets) {
  Word findings = 0;
  Word next = low[0];
  for (std::size_t lane = 0; lane < warp_size; ++lane) {
    offsets[lane] = low[lane] - reach.lowest;
    findings |= (is_outside(reach, low[lane], high[lane]) ? some_outside : 0) |
                (low[lane] != next ? not_consecutive : 0) | (low[lane] != low[0] ? not_same : 0);
    next += reach.size;
  }
  return findings;
}

}  // namespace

void Access::locate_together(const MemoryOperand& memory, std::size_t warp, Word lanes,
                             Places& places) {
  const Lane first = warp * warp_size;
  const std::size_t leader = std::countr_zero(lanes);
  const Address address = memory.at(batch_.registers.view(memory.base)[first + leader]);
  places.lanes = Word{1} << leader;
  places.base = locate(first + leader, address);
  if (places.base == nullptr) {
    return;
  }

  // The others are compared with the leader by the low words of their bases.
  const bool is_long = memory.base.words > 1;
  const Word* const low = batch_.registers.row(memory.base) + first;
  const Word* const high = is_long ? low + batch_.registers.lanes() : low;
  const std::uint64_t before = address - first_;
  const auto below = static_cast<Word>(std::min<std::uint64_t>(before, low[leader]) & -size_);
  const auto above = static_cast<Word>(std::min<std::uint64_t>(span_ - 1 - before, ~low[leader]));
  const Reach reach{high[leader], is_long ? ~Word{0} : 0, low[leader] - below, below + above,
                    static_cast<Word>(size_)};
  const Word findings = simd_versions<survey>[batch_.program().settings.simd_target](
      low, high, reach, places.offsets.data());

  places.lanes = lanes;
  if ((findings & some_outside) != 0) {
    for_each_bit(lanes, [&](std::size_t lane) {
      places.lanes ^= is_outside(reach, low[lane], high[lane]) ? Word{1} << lane : 0;
    });
  }
  places.pattern = Places::Pattern::scattered;
  if (found_in_ == Space::local) {
    places.base = batch_.local_memory.at(0, 0);
    for_each_bit(places.lanes, [&](std::size_t lane) {
      const std::uint64_t offset = local_offset_ + before - below + places.offsets[lane];
      places.offsets[lane] =
          static_cast<Word>(batch_.local_memory.at(first + lane, offset) - places.base);
    });
    return;
  }
  places.base -= below;
  if (places.lanes == ~Word{0} && (findings & not_same) == 0) {
    places.pattern = Places::Pattern::same;
  } else if (places.lanes == ~Word{0} && (findings & not_consecutive) == 0) {
    places.pattern = Places::Pattern::consecutive;
  }
}

void Access::watch(Lane lane, const std::byte* place, std::size_t size, Word value) const {
  if (!batch_.watch || found_in_ != Space::shared) {
    return;
  }
  const std::size_t index = batch_.shared_index(place);
  const bool reads = kind_ == Kind::read;
  // Many threads may set a flag to the same value, and nothing depends on their order.
  if (!reads && batch_.watch->is_written(index) && std::memcmp(place, &value, size) == 0) {
    return;
  }
  const auto finding =
      reads ? batch_.watch->read(lane, index, size) : batch_.watch->write(lane, index, size);
  if (finding) {
    const Address address =
        region_->address + (place - data_) - batch_.shared_offset(lane / warp_size);
    const std::string verdict = finding->rival
                                    ? "races with " + batch_.describe_thread(*finding->rival)
                                    : "comes before any write";
    batch_.note_hazard(lane,
                       fmt::format("a {} shared memory, {}, {}", reads ? "read from" : "write to",
                                   describe_place(region_, address), verdict));
  }
}

void Access::watch_synchronized(const std::byte* place) const {
  if (batch_.watch && found_in_ == Space::shared && kind_ == Kind::write) {
    batch_.watch->mark_written(batch_.shared_index(place), size_);
  }
}

bool Access::admit(Lane lane, Address address) {
  Space space = space_ == Space::generic ? space_of(address) : space_;
  const Address window = space_ == Space::generic ? window_of(space) : 0;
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
  return true;
}

Region Access::local_region(Address address) const {
  const Frame* frame = &batch_.scheduler.frame();
  while (frame->depth > 0 && address < first_local_address + frame->local_offset) {
    frame = frame->call_site.frame.get();
  }
  const Function& function = *frame->function;
  return {.address = first_local_address + frame->local_offset,
          .size = space_ == Space::parameter ? function.frame_end : function.variables_end,
          .name = "stack frame"};
}

}  // namespace kerndiff::emulator
