#include "harness/emulator/machine/access.hpp"

#include <fmt/core.h>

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

}  // namespace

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
