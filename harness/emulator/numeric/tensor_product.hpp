#pragma once

// D = A * B + C on whole matrices, with a card's own bits.

#include <cstdint>
#include <vector>

#include "harness/emulator/numeric/rounding.hpp"
#include "harness/emulator/numeric/tensor_rules.hpp"
#include "harness/emulator/settings.hpp"

namespace kerndiff::emulator {

/// The bits of each element, one line after another.
using Elements = std::vector<std::uint64_t>;

struct MatrixOperands {
  /// A line is a row, without a sparse matrix's zeros.
  Elements a;
  /// A line is a column.
  Elements b;
  /// A line is a row. It becomes D.
  Elements c;
  /// For each element of a sparse A, its k.
  std::vector<unsigned> places;
  /// Each line of A and of B is divided among as many block scales, if there are any.
  std::vector<double> scales_of_a;
  std::vector<double> scales_of_b;
};

struct TensorProduct {
  MatrixForm form;
  SumRule rule;
  SimdTarget simd_target = SimdTarget::portable;
  /// Where the result of a rule that is not proved lies within what another card might give.
  Bias bias = Bias::nearest;
  /// For f64.
  Rounding rounding = Rounding::nearest_even;
  /// For integers.
  bool saturates = false;
  /// For single bits, which are otherwise multiplied.
  bool takes_difference = false;
  bool negates = false;

  bool is_approximate() const { return !form.d.is_integer() && !rule.is_proved; }

  /// It takes as many rows as C has.
  void multiply(MatrixOperands& operands) const;
};

}  // namespace kerndiff::emulator
