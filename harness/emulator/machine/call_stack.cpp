#include "harness/emulator/machine/call_stack.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "harness/emulator/error.hpp"
#include "harness/emulator/machine/batch.hpp"

namespace kerndiff::emulator {
namespace {

/// The emulator's own limits, which are far beyond a GPU's default stack. The threads of a batch
/// that is larger than the largest block get so much less.
constexpr std::size_t max_call_depth = 1 << 14;
constexpr std::uint64_t max_local_bytes = 1 << 20;
constexpr std::size_t max_stack_rows = 1 << 18;

/// The smallest frame that ptxas was seen to give a recursive function, from sm_80 to sm_120.
constexpr std::uint64_t least_recursive_frame_bytes = 16;

}  // namespace

void CallStack::require_room(const Frame& kernel) const {
  if (kernel.function->frame_end > max_stack_bytes ||
      !has_room(kernel.function->rows + batch_.program().transient_rows, end_of(kernel))) {
    throw Unsupported("room for this kernel's local memory and registers");
  }
}

void CallStack::enter_frame() {
  const Frame& frame = batch_.scheduler.frame();
  batch_.registers.select_frame(frame.first_row, frame.function->rows);
  batch_.local_memory.reserve(end_of(frame));
}

std::uint64_t CallStack::end_of(const Frame& frame) const {
  if (!frame.function->stack_pointer) {
    return frame.local_offset + frame.function->frame_end;
  }
  const Region stack = dynamic_stack(frame);
  return stack.address + stack.size - first_local_address;
}

bool CallStack::has_room(std::size_t rows, std::uint64_t local_bytes) const {
  const std::size_t shares =
      round_up(batch_.registers.lanes(), max_block_threads) / max_block_threads;
  return rows <= max_stack_rows / shares && local_bytes <= max_local_bytes / shares;
}

Region CallStack::dynamic_stack(const Frame& frame) const {
  constexpr std::uint64_t unit = LocalMemory::chunk_size;
  return {.address =
              first_local_address + round_up(frame.local_offset + frame.function->frame_end, unit),
          .size = round_up(batch_.device_memory.limits.stack_bytes, unit),
          .name = "dynamic stack"};
}

std::uint64_t CallStack::callee_offset() const {
  return round_up(end_of(batch_.scheduler.frame()),
                  std::max(batch_.program().frame_alignment, LocalMemory::chunk_size));
}

/// A driver makes room for one frame of each function by itself, so only further ones count, each
/// with the least that ptxas could make of it. A debug build keeps recursion and variables that the
/// optimiser removes, and must run wherever the optimised build does, so its calls take a byte
/// each.
std::uint64_t CallStack::recursion_bytes_after_call(const Function& function) const {
  const Frame& caller = batch_.scheduler.frame();
  const std::uint64_t bytes =
      batch_.program().is_debug_build
          ? 1
          : least_recursive_frame_bytes + function.variables_end - function.signature_end;
  for (const Frame* frame = &caller; frame != nullptr; frame = frame->call_site.frame.get()) {
    if (frame->function == &function) {
      return caller.recursion_bytes + bytes;
    }
  }
  return caller.recursion_bytes;
}

bool CallStack::call(const LaneSet& lanes, const Function& function) {
  const Frame& caller = batch_.scheduler.frame();
  const Frame callee{
      .function = &function,
      .call_site = {batch_.scheduler.position().frame, batch_.scheduler.position().step - 1},
      .depth = caller.depth + 1,
      .first_row = caller.first_row + caller.function->rows,
      .local_offset = callee_offset(),
      .recursion_bytes = recursion_bytes_after_call(function)};
  if (const std::uint64_t limit = batch_.device_memory.limits.stack_bytes;
      callee.recursion_bytes > limit) {
    batch_.outcome.overflowed_stack |= batch_.outcome.code == CUDA_SUCCESS;
    ActiveLanes::of(lanes).for_each([&](Lane lane) {
      batch_.fault_at(lane, CUDA_ERROR_ILLEGAL_ADDRESS, [&] {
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
  batch_.local_memory.reserve(end_of(callee));
  batch_.scheduler.transfer(lanes, {std::make_shared<Frame>(callee), function.entry});
  return true;
}

void CallStack::return_from_function() {
  const LaneSet lanes = batch_.active().set;
  const Frame& frame = batch_.scheduler.frame();
  for (const auto& [rows, offset] : frame.function->register_results) {
    batch_.local_memory.store(batch_.active(), frame.local_offset + offset,
                              batch_.registers.read(rows), rows.words);
  }
  const Position& call_site = frame.call_site;
  if (call_site.frame == nullptr) {
    batch_.exit(lanes);
  } else {
    batch_.scheduler.transfer(lanes, {call_site.frame, call_site.step + 1});
  }
}

}  // namespace kerndiff::emulator
