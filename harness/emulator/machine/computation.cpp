#include "harness/emulator/machine/computation.hpp"

#include <cfenv>

#include "harness/emulator/machine/batch.hpp"

namespace kerndiff::emulator {
namespace {

using Form = RegisterFile::Form;

constexpr std::array host_modes{FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
constexpr std::array<WarpNumber, 1> first_warp_only{0};

}  // namespace

Computation::Computation(const Settings& settings, const Operation& operation, Register result,
                         std::span<const Register> inputs, Rounding rounding)
    : operation_(&operation),
      loop_(operation.loop[settings.simd_target]),
      result_(result),
      host_rounding_(host_modes.at(static_cast<std::size_t>(rounding))) {
  for (std::size_t index = 0; index < operation.signature.arity; ++index) {
    low_rows_[index] = 1U << row_count_;
    for (unsigned word = 0; word < operation.signature.input_words[index]; ++word) {
      rows_[row_count_++] = inputs[index].slice(word, 1);
    }
  }
  is_modular_ = row_count_ == operation.signature.arity && result.words == 1 &&
                operation.linearity < Linearity::within_half;
}

/// The arithmetic is behind pointers, so the compiler cannot move it past the changes of mode.
void Computation::operator()(Batch& batch) const {
  if (host_rounding_ == FE_TONEAREST) {
    return run(batch);
  }
  std::fesetround(host_rounding_);
  run(batch);
  std::fesetround(FE_TONEAREST);
}

void Computation::run(Batch& batch) const {
  RegisterFile& registers = batch.registers;
  const ActiveLanes& active = batch.active();
  unsigned varying = 0;
  bool is_symbolic = true;
  for (std::size_t index = 0; index < row_count_ && is_symbolic; ++index) {
    is_symbolic = registers.form(rows_[index]) != Form::general;
    varying |= registers.form(rows_[index]) == Form::affine ? 1U << index : 0;
  }
  if (is_symbolic && try_on_samples(registers, active, varying)) {
    return;
  }
  OperandRows rows;
  for (std::size_t index = 0; index < row_count_; ++index) {
    rows.inputs[index] = registers.source(rows_[index]);
  }
  rows.row_length = registers.lanes();
  rows.warps = batch.scheduler.active_warps();
  if (!active.exclusive && !RegisterFile::may_replace(result_, active)) {
    const Register unmasked = unmasked_result.slice(0, result_.words);
    rows.result = registers.overwrite(unmasked, active);
    loop_(rows);
    return registers.copy(result_, unmasked, active);
  }
  rows.result = registers.overwrite(result_, active);
  loop_(rows);
  if (active.is_everyone && result_.words == 1 &&
      rows.warps.size() * warp_size == rows.row_length) {
    // A mask or a shift, as in `threadIdx.x / 32`, often leaves some of the digits.
    return is_symbolic ? registers.look_for_affine(result_) : registers.look_for_uniform(result_);
  }
}

/// `varying` has a bit for each row that is affine and not uniform.
bool Computation::stays_affine(RegisterFile& registers, unsigned varying) const {
  const auto [first, second, third, fourth] = low_rows_;
  unsigned allowed = first | second | third | fourth;
  switch (operation_->linearity) {
    case Linearity::none:
      return false;
    case Linearity::in_first:
      allowed = first;
      break;
    case Linearity::in_first_two:
      allowed = first | second;
      break;
    case Linearity::in_either_factor:
      allowed &= (varying & first) != 0 ? ~second : ~0U;
      break;
    default:
      break;
  }
  if ((varying & ~allowed) != 0 || is_modular_) {
    return (varying & ~allowed) == 0;
  }
  bool wraps = false;
  for_each_bit(varying, [&](std::size_t row) { wraps |= registers.range(rows_[row]) == nullptr; });
  if (wraps || operation_->linearity != Linearity::when_apart) {
    return !wraps;
  }
  const ValueRange& one = *registers.range(rows_[0]);
  const ValueRange& other = *registers.range(rows_[std::countr_zero(second)]);
  return one.high < other.low || other.high < one.low;
}

bool Computation::try_on_samples(RegisterFile& registers, const ActiveLanes& active,
                                 unsigned varying) const {
  if (varying != 0 && !stays_affine(registers, varying)) {
    return false;
  }
  const bool may_fail = varying != 0 && result_.words > 1;
  const bool is_direct = !may_fail && RegisterFile::may_replace(result_, active);
  const Register target = is_direct ? result_ : unmasked_result.slice(0, result_.words);
  OperandRows rows;
  for (std::size_t index = 0; index < row_count_; ++index) {
    rows.inputs[index] = {registers.samples(rows_[index]), 0};
  }
  rows.result = registers.samples(target);
  rows.row_length = warp_size;
  rows.warps = first_warp_only;
  loop_(rows);
  registers.adopt_samples(target);
  // The two rows of a wide value are each affine only if no lane carries from one to the other.
  if (may_fail && (!registers.uniform(target.slice(1, 1)) || registers.range(target) == nullptr)) {
    return false;
  }
  if (!is_direct) {
    registers.copy(result_, target, active);
  }
  return true;
}

}  // namespace kerndiff::emulator
