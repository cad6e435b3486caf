#include "harness/emulator/machine/computation.hpp"

#include <cfenv>

#include "harness/emulator/machine/batch.hpp"

namespace kerndiff::emulator {
namespace {

constexpr std::array host_modes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};

/// `varying` has a bit for each input that differs between lanes.
bool is_linear(Linearity linearity, unsigned varying) {
  switch (linearity) {
    case Linearity::in_all:
      return true;
    case Linearity::in_either_factor:
      return (varying & 0b11) != 0b11;
    case Linearity::in_first:
      return varying == 0b1;
    default:
      return false;
  }
}

}  // namespace

Computation::Computation(const Program& program, const Operation& operation, Register result,
                         std::span<const Register> inputs, Rounding rounding)
    : operation_(&operation),
      loop_(operation.loop[program.settings.simd_target]),
      result_(result),
      host_rounding_(host_modes.at(static_cast<std::size_t>(rounding))) {
  for (std::size_t index = 0; index < inputs.size(); ++index) {
    for (unsigned word = 0; word < operation.signature.input_words[index]; ++word) {
      rows_[row_count_++] = inputs[index].slice(word, 1);
    }
    const Preset* const preset = program.preset_of(inputs[index]);
    may_index_threads_ |= preset != nullptr && preset->varies == Preset::Varies::by_thread;
  }
  may_index_threads_ &= operation.linearity != Linearity::none && result.words == 1;
}

/// The arithmetic is behind pointers, so the compiler cannot move it past the changes of mode.
void Computation::operator()(Batch& batch) const {
  if (host_rounding_ == FE_TONEAREST) {
    return run(batch.registers, batch.active());
  }
  std::fesetround(host_rounding_);
  run(batch.registers, batch.active());
  std::fesetround(FE_TONEAREST);
}

void Computation::run(RegisterFile& registers, const ActiveLanes& active) const {
  std::size_t known = 0;
  while (known < row_count_ && registers.affine(rows_[known]) != nullptr) {
    ++known;
  }
  if (known == row_count_ && try_affine(registers, active)) {
    return;
  }
  OperandRows rows;
  for (std::size_t index = 0; index < row_count_; ++index) {
    rows.inputs[index] = registers.source(rows_[index]);
  }
  rows.row_length = registers.lanes();
  rows.first_warp = active.first_warp;
  rows.end_warp = active.end_warp;
  registers.write(result_, active, [&](Word* row) {
    rows.result = row;
    loop_(rows);
  });
  if (may_index_threads_ && active.is_everyone) {
    registers.look_for_affine(result_);
  }
}

bool Computation::try_affine(RegisterFile& registers, const ActiveLanes& active) const {
  const Signature& signature = operation_->signature;
  Inputs in_first_lane{};
  Inputs in_second_lane{};
  unsigned varying = 0;
  for (std::size_t index = 0, row = 0; index < signature.arity; ++index) {
    for (unsigned word = 0; word < signature.input_words[index]; ++word) {
      const AffineRow& input = *registers.affine(rows_[row++]);
      in_first_lane[index] |= std::uint64_t{input[0]} << (word * 32);
      in_second_lane[index] |= std::uint64_t{input[1]} << (word * 32);
      varying |= input.step != 0 ? 1U << index : 0;
    }
  }
  if (varying == 0) {
    registers.fill(result_, operation_->one_lane(in_first_lane), active);
    return true;
  }
  if (!active.is_everyone || !is_linear(operation_->linearity, varying)) {
    return false;
  }
  const std::uint64_t first = operation_->one_lane(in_first_lane);
  const std::uint64_t step = operation_->one_lane(in_second_lane) - first;
  const AffineRow low{static_cast<Word>(first), static_cast<Word>(step)};
  if (step != low.step || !low.never_wraps(registers.lanes())) {
    return false;
  }
  registers.set_affine(result_, low);
  if (result_.words > 1) {
    registers.set_affine(result_.slice(1, 1), {static_cast<Word>(first >> 32), 0});
  }
  return true;
}

}  // namespace kerndiff::emulator
