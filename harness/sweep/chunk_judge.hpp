#pragma once

#include <span>

#include "harness/model/accuracy.hpp"
#include "harness/model/truth.hpp"

namespace kerndiff {

/// A bit for each of an output's bounds that holds for a release.
using BoundSet = std::uint16_t;

BoundSet bounds_for(const SweepOutput& output, const Version& release);

/// Whether a bound can make a result wrong.
constexpr bool is_a_check(const Bound& bound) {
  return bound.kind < Bound::Kind::none ||
         (bound.kind == Bound::Kind::none && bound.checks_special_values);
}

/// How far a float is from an exact value, in that value's ULPs. Zero if either is a NaN, and for
/// the right result of an overflow.
double error_from(ScalarType type, Bits got, const Rounded& exact);

/// What one result comes to.
struct Finding {
  enum class Kind { right, beyond_bound, wrong_special_value, undefined };

  Kind kind = Kind::right;
  /// The position of the bound that holds, or the number of bounds if none does.
  std::size_t bound = 0;
  /// Where subnormals may go either way, this is of the way that comes closest.
  Rounded truth;
  UlpDistance ulp = 0;
  double ulp_exact = 0;
  /// In the bound's own measure, if that is absolute or relative.
  double error = 0;
  bool flushed_operands = false;
  bool flushed_result = false;
  /// What that bound allows for this input.
  double limit = 0;

  bool is_wrong() const { return kind == Kind::beyond_bound || kind == Kind::wrong_special_value; }
};

/// Holds the results of one output over one chunk to their bounds.
struct ChunkJudge {
  const Sweep& sweep;
  const SweepOutput& output;
  BoundSet bounds;
  std::span<const Column> operands;
  const Truth& truth;

  /// The bound for an input that no row of the table covers.
  static const Bound& no_bound();

  std::size_t bound_at(std::size_t index) const;
  const Bound& bound(std::size_t position) const {
    return position < output.bounds.size() ? output.bounds[position] : no_bound();
  }

  /// A NaN in `got` must be the canonical one.
  Finding judge(std::size_t index, Bits got) const;

 private:
  Finding judge_against(std::size_t index, Bits got, const Rounded& exact) const;
  bool breaks_special_value(std::size_t index, Bits got, const Rounded& exact) const;
  double limit_at(std::size_t position, std::size_t index) const;
};

}  // namespace kerndiff
