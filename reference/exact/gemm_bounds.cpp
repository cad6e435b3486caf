// Multiplies the matrices, and bounds each element of the product by its own terms.

#include <algorithm>
#include <bit>
#include <cmath>

#include "harness/support/interrupt.hpp"
#include "reference/exact/gemm.hpp"

namespace kerndiff {
namespace {

/// The largest power of two that divides a number. Infinite for zero, and for what is no number.
double grain_of(double value) {
  if (value == 0 || !std::isfinite(value)) {
    return INFINITY;
  }
  const double unit = std::ldexp(1.0, std::max(std::ilogb(value) - 52, -1074));
  const auto steps = static_cast<std::uint64_t>(std::fabs(value) / unit);
  return std::ldexp(unit, std::countr_zero(steps));
}

/// The terms of one element, before alpha scales them.
struct DotProduct {
  double sum = 0;
  /// The sum of their magnitudes.
  double magnitude = 0;
  /// A power of two that divides them all.
  double grain = INFINITY;
};

/// Bounds the error of each element of a Gemm. In any order of adding, fused or not, a term goes
/// through at most r roundings, so it is off by a share of at most (1 + u)^r - 1, known as gamma.
class GemmBound {
 public:
  GemmBound(const Gemm& gemm, ScalarType result, std::uint64_t ulp_of_terms)
      : gemm_(gemm),
        result_(result),
        format_(format_of(gemm.accumulator)),
        sum_bits_(gemm.sum_fraction_bits == 0 || gemm.accumulator != ScalarType::f32
                      ? format_.fraction_bits
                      : gemm.sum_fraction_bits),
        // The kernel's alpha and beta may be rounded already, and each scaling rounds again.
        roundings_(
            static_cast<double>(gemm.k + (gemm.alpha != 1 ? 2 : 0) + (gemm.beta != 0 ? 2 : 0))),
        // The reference's own sum in doubles errs too.
        share_((1 + gamma(sum_bits_)) *
                   std::ldexp(static_cast<double>(ulp_of_terms), -format_.fraction_bits) +
               gamma(sum_bits_) + gamma(format_of(ScalarType::f64).fraction_bits)),
        has_exact_terms_(ulp_of_terms == 0) {}

  struct Element {
    Bits expected = 0;
    /// Infinite if the terms rule nothing out.
    double allowed = INFINITY;
    bool may_hide_a_term = true;
  };

  Element operator()(const DotProduct& terms, double c) const {
    const double value = gemm_.alpha * terms.sum + gemm_.beta * c;
    const double magnitude = std::fabs(gemm_.alpha) * terms.magnitude + std::fabs(gemm_.beta * c);
    const Bits expected = from_double(result_, value);
    if (std::isnan(magnitude)) {
      return {expected, 0, false};
    }
    const double error = error_of(terms, c, magnitude);
    // Rounding to the result's type keeps order, so the two ends give all that it can lead to.
    const double centre = to_double(result_, expected);
    const double below = centre - to_double(result_, from_double(result_, value - error));
    const double above = to_double(result_, from_double(result_, value + error)) - centre;
    const bool may_overflow =
        std::max(magnitude, terms.magnitude) * (1 + share_) > largest_value(gemm_.accumulator);
    if (may_overflow || !std::isfinite(below + above) || (error > 0 && error >= magnitude)) {
      return {expected};
    }
    const double allowed = std::max(below, above);
    return {expected, allowed, allowed > 0 && allowed * static_cast<double>(gemm_.k) >= magnitude};
  }

 private:
  double gamma(int fraction_bits) const {
    return std::expm1(roundings_ * std::log1p(std::ldexp(1.0, -fraction_bits - 1)));
  }

  double error_of(const DotProduct& terms, double c, double magnitude) const {
    if (magnitude == 0) {
      return 0;
    }
    const double grain =
        std::min(terms.grain * grain_of(gemm_.alpha), grain_of(gemm_.beta) * grain_of(c));
    // Atomic additions of f32 flush subnormals, and other types keep them.
    const bool may_flush = gemm_.accumulator == ScalarType::f32;
    const double tiniest =
        std::ldexp(1.0, format_.min_exponent() - (may_flush ? 0 : format_.fraction_bits));
    if (std::min(grain, terms.grain) < tiniest) {
      const double lost = 2 * roundings_ * tiniest * std::max(1.0, std::fabs(gemm_.alpha));
      return share_ * magnitude + (1 + share_) * lost;
    }
    // Every partial sum is then a value of the accumulator, as with small whole numbers.
    const bool is_exact = has_exact_terms_ && magnitude < std::ldexp(grain, sum_bits_ + 1);
    return is_exact ? 0 : share_ * magnitude;
  }

  const Gemm& gemm_;
  ScalarType result_;
  FloatFormat format_;
  int sum_bits_;
  double roundings_;
  double share_;
  bool has_exact_terms_;
};

/// One matrix of a batch as doubles, row after row.
struct DenseMatrix {
  std::vector<double> values;
  /// For each row and for each column, a power of two that divides all its elements.
  std::vector<double> row_grains;
  std::vector<double> column_grains;

  DenseMatrix(const Buffer& buffer, const MatrixView& view, std::size_t matrix, std::size_t rows,
              std::size_t columns)
      : row_grains(rows, INFINITY), column_grains(columns, INFINITY) {
    values.reserve(rows * columns);
    for (std::size_t row = 0; row < rows; ++row) {
      for (std::size_t column = 0; column < columns; ++column) {
        values.push_back(to_double(buffer.type, buffer[view.index(matrix, row, column)]));
        const double grain = grain_of(values.back());
        row_grains[row] = std::min(row_grains[row], grain);
        column_grains[column] = std::min(column_grains[column], grain);
      }
    }
  }
};

std::vector<DotProduct> row_of_product(const DenseMatrix& a, const DenseMatrix& b,
                                       std::size_t row) {
  const std::size_t depth = b.row_grains.size();
  const std::size_t width = b.column_grains.size();
  std::vector<DotProduct> sums(width);
  for (std::size_t column = 0; column < width; ++column) {
    sums[column].grain = a.row_grains[row] * b.column_grains[column];
  }
  for (std::size_t step = 0; step < depth; ++step) {
    const double left = a.values[row * depth + step];
    const double* right = &b.values[step * width];
    for (DotProduct& dot : sums) {
      const double term = left * *right++;
      dot.sum += term;
      dot.magnitude += std::fabs(term);
    }
  }
  return sums;
}

}  // namespace

ExpectedBuffer add_up(const Gemm& gemm, const BufferSpec& result, std::span<const Buffer> inputs,
                      std::size_t position) {
  ExpectedBuffer expected{.values = inputs[position],
                          .is_output = true,
                          .unwritten = std::vector(result.count, true),
                          .allowed = std::vector(result.count, 0.0)};
  const GemmBound bound(gemm, result.type, result.rule.tolerance.ulp);
  const Buffer& c = inputs[gemm.c.position];
  for (std::size_t matrix = 0; matrix < gemm.batch; ++matrix) {
    const DenseMatrix a(inputs[gemm.a.position], gemm.a, matrix, gemm.m, gemm.k);
    const DenseMatrix b(inputs[gemm.b.position], gemm.b, matrix, gemm.k, gemm.n);
    for (std::size_t row = 0; row < gemm.m; ++row) {
      throw_if_interrupted();
      std::size_t column = 0;
      for (const DotProduct& terms : row_of_product(a, b, row)) {
        const std::size_t index = gemm.c.index(matrix, row, column++);
        const auto element = bound(terms, gemm.beta != 0 ? to_double(c.type, c[index]) : 0);
        expected.values.set(index, element.expected);
        expected.allowed[index] = element.allowed;
        expected.unwritten[index] = false;
        expected.coarse_sums += element.may_hide_a_term ? 1 : 0;
      }
    }
  }
  return expected;
}

}  // namespace kerndiff
