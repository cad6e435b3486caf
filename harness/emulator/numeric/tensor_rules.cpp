#include "harness/emulator/numeric/tensor_rules.hpp"

namespace kerndiff::emulator {
namespace {

using enum ptx::TensorCores;
using Family = MatrixForm::Family;

SumRule rule_for_halves(ptx::TensorCores cores, const MatrixForm& form) {
  if (cores == volta) {
    return {4, 23, true};
  }
  if (form.is_in_quads()) {
    return {.block_length = 1, .kept_bits = 50, .adds_c_last = true, .rounds_to_nearest = true};
  }
  return cores <= ada ? SumRule{8, 24, true}
                      : SumRule{16, 25, cores != blackwell_12 && form.family != Family::wgmma};
}

SumRule rule_for_tensor_floats(ptx::TensorCores cores, const MatrixForm& form) {
  if (cores <= ada) {
    return {4, 24, true};
  }
  if (cores == hopper) {
    return form.family == Family::wmma ? SumRule{4, 25}
                                       : SumRule{8, 25, form.family == Family::mma};
  }
  return {8, 25, cores == blackwell_10 && form.k == 4};
}

SumRule rule_for_bytes(ptx::TensorCores cores, const MatrixForm& form) {
  const bool is_single = form.d.name == "f32";
  if (form.family == Family::wgmma) {
    return {32, 13, is_single, 13};
  }
  if (cores <= ada) {
    return {16, 13, true, 13};
  }
  if (cores == blackwell_12) {
    return {32, 25, is_single && form.k == 32};
  }
  return {.block_length = 16,
          .kept_bits = 25,
          .is_proved = form.k == 32 && (cores == blackwell_10 || !is_single),
          .adds_c_last = true,
          .widens_to_half = true};
}

}  // namespace

SumRule sum_rule_of(const ptx::Architecture& card, const MatrixForm& form) {
  const ptx::TensorCores cores = card.tensor_cores;
  SumRule rule = form.operand_bits == 64   ? SumRule{1, 52, false, 52}
                 : form.operand_bits == 32 ? rule_for_tensor_floats(cores, form)
                 : form.operand_bits == 16 ? rule_for_halves(cores, form)
                 : form.operand_bits == 8  ? rule_for_bytes(cores, form)
                                           : SumRule{64, 35};
  rule.is_proved =
      rule.is_proved && card.is_recorded && !form.is_sparse && form.c.name == form.d.name;
  return rule;
}

}  // namespace kerndiff::emulator
