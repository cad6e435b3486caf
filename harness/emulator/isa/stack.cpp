// Memory that a thread takes from its stack while it runs. Each frame has a stack pointer of its
// own, so a return frees all.

#include <fmt/core.h>
#include <algorithm>
#include <bit>
#include <cstring>

#include "harness/emulator/decode/function_scope.hpp"
#include "harness/emulator/isa/table.hpp"
#include "harness/emulator/machine/batch.hpp"

namespace kerndiff::emulator {
namespace {

constexpr std::uint64_t least_alignment = 8;

/// The step of `alloca`.
struct Allocation {
  Register stack_pointer;
  Register size;
  std::uint64_t alignment;

  void operator()(Batch& batch) const {
    const Region stack = batch.calls.dynamic_stack(batch.scheduler.frame());
    const RegisterView pointers = batch.registers.view(stack_pointer);
    const RegisterView sizes = batch.registers.view(size);
    batch.active().for_each([&](Lane lane) {
      const Address end = pointers[lane];
      const Address start = (end - sizes[lane]) & -alignment;
      if (sizes[lane] > stack.size || !stack.holds(start, end - start)) {
        return overflow(batch, lane, sizes[lane]);
      }
      for (Address word = start; word + sizeof(Word) <= end; word += sizeof(Word)) {
        std::memcpy(batch.local_memory.at(lane, word - first_local_address), &unwritten_word,
                    sizeof(Word));
      }
      pointers.set(lane, start);
    });
  }

  static void overflow(Batch& batch, Lane lane, std::uint64_t bytes) {
    batch.outcome.overflowed_stack |= batch.outcome.code == CUDA_SUCCESS;
    batch.fault_at(lane, CUDA_ERROR_ILLEGAL_ADDRESS, [&] {
      return fmt::format(
          "stack overflow in an alloca of {} bytes, with a stack of {} bytes (raise `stack_bytes`)",
          bytes, batch.device_memory.limits.stack_bytes);
    });
  }
};

void save_stack(Decoder& decoder) {
  const Register result = decoder.output(0, decoder.type().words());
  decoder.copy(result.slice(0, 1), decoder.scope().stack_pointer());
  decoder.extend(result, 1, false);
}

void restore_stack(Decoder& decoder) {
  decoder.copy(decoder.scope().stack_pointer(), decoder.input(0));
}

void allocate(Decoder& decoder) {
  const std::uint64_t alignment =
      decoder.operand_count() > 2 ? decoder.operand(2).value : least_alignment;
  if (!std::has_single_bit(alignment)) {
    decoder.reject("the alignment must be a power of two");
  }
  decoder.emit(Allocation{decoder.scope().stack_pointer(), decoder.input(1, decoder.type().words()),
                          std::max(alignment, least_alignment)});
  save_stack(decoder);
}

constexpr auto forms = std::to_array<InstructionForm>({
    {"alloca u32|u64", allocate},
    {"stacksave u32|u64", save_stack},
    {"stackrestore u32|u64", restore_stack},
});

}  // namespace

Forms stack_forms() {
  return forms;
}

}  // namespace kerndiff::emulator
