#include "harness/sweep/chunk_judge.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "harness/judge/distance.hpp"

namespace kerndiff {
namespace {

Bits magnitude_of(ScalarType type, Bits bits) {
  return bits & ~top_bit(type);
}

bool is_special(ScalarType type, Bits bits) {
  const Bits magnitude = magnitude_of(type, bits);
  return magnitude == 0 || magnitude >= format_of(type).infinity();
}

/// An exact value next to a power of two has the ULP of its side. If the offset is too small to
/// tell the side, it is taken to be the result's.
int ulp_exponent(ScalarType type, Bits got, const Rounded& exact) {
  const FloatFormat format = format_of(type);
  const Bits want = magnitude_of(type, exact.want);
  const bool is_below = exact.offset != 0 && std::fabs(exact.offset) < 0x1p-40
                            ? magnitude_of(type, got) < want
                            : exact.offset < 0;
  const Bits inside = std::min(want - (is_below && want > 0 ? 1 : 0), format.infinity() - 1);
  const int field = std::max(static_cast<int>(inside >> format.fraction_bits), 1);
  return field - format.max_exponent - format.fraction_bits;
}

}  // namespace

BoundSet bounds_for(const SweepOutput& output, const Version& release) {
  unsigned set = 0;
  for (std::size_t position = 0; position < output.bounds.size(); ++position) {
    set |= output.bounds[position].holds_for(release) ? 1U << position : 0;
  }
  return static_cast<BoundSet>(set);
}

double error_from(ScalarType type, Bits got, const Rounded& exact) {
  if (!is_float(type) || is_nan(type, got) || is_nan(type, exact.want)) {
    return 0;
  }
  const FloatFormat format = format_of(type);
  const bool is_infinite = magnitude_of(type, exact.want) == format.infinity();
  if (got == exact.want) {
    return is_infinite || exact.offset >= 1 ? 0 : std::fabs(exact.offset);
  }
  if (is_infinite && exact.offset == 0) {
    return infinite_error;
  }
  if (((got ^ exact.want) | (got ^ (exact.want - 1))) >> format.fraction_bits == 0) {
    return std::fabs(static_cast<double>(static_cast<std::int64_t>(got - exact.want)) -
                     exact.offset);
  }
  const double sign = (exact.want & top_bit(type)) != 0 ? -1 : 1;
  const ExactValue place{sign * exact.offset, ulp_exponent(type, got, exact)};
  return std::min(exact_ulp_error(type, got, exact.want, place), infinite_error);
}

const Bound& ChunkJudge::no_bound() {
  static const Bound none{.kind = Bound::Kind::none};
  return none;
}

std::size_t ChunkJudge::bound_at(std::size_t index) const {
  const unsigned holding = truth.holding.empty() ? bounds : bounds & truth.holding[index];
  return std::min<std::size_t>(std::countr_zero(holding), output.bounds.size());
}

double ChunkJudge::limit_at(std::size_t position, std::size_t index) const {
  const std::vector<double>& limits = truth.limits[position];
  return limits[limits.size() == 1 ? 0 : index];
}

/// The headers state these results outright, so no bound loosens them: NaNs, the sign of zero,
/// exact zeros and infinities, and what zeros, infinities and NaNs alone give if a float holds it.
bool ChunkJudge::breaks_special_value(std::size_t index, Bits got, const Rounded& exact) const {
  const ScalarType type = output.type;
  if (!is_float(type)) {
    return false;
  }
  if (is_nan(type, got) || is_nan(type, exact.want) || magnitude_of(type, got | exact.want) == 0 ||
      (exact.offset == 0 && is_special(type, exact.want))) {
    return true;
  }
  const auto is_ordinary = [&](Column operand) {
    return is_float(operand.type) && !is_special(operand.type, operand[index]);
  };
  const auto has_floats = [](Column operand) { return is_float(operand.type); };
  return std::fabs(exact.offset) < offset_margin && std::ranges::none_of(operands, is_ordinary) &&
         std::ranges::any_of(operands, has_floats);
}

Finding ChunkJudge::judge_against(std::size_t index, Bits got, const Rounded& exact) const {
  const ScalarType type = output.type;
  Finding finding{.bound = bound_at(index), .truth = exact};
  const Bound& rule = bound(finding.bound);
  if (rule.kind == Bound::Kind::undefined || std::isnan(exact.offset)) {
    finding.kind = Finding::Kind::undefined;
    return finding;
  }
  finding.ulp_exact = error_from(type, got, exact);
  if (got == exact.want) {
    return finding;
  }
  finding.ulp = ulp_distance(type, got, exact.want);
  if (rule.checks_special_values && breaks_special_value(index, got, exact)) {
    finding.kind = Finding::Kind::wrong_special_value;
    return finding;
  }
  if (rule.kind == Bound::Kind::none) {
    return finding;
  }
  const double limit = finding.limit = limit_at(finding.bound, index);
  bool is_within = finding.ulp.has_value();
  if (is_within && rule.kind == Bound::Kind::ulp) {
    // The largest number is one step from infinity, but may be any distance from the true value.
    is_within = static_cast<double>(*finding.ulp) <= limit &&
                (exact.offset < 1 || finding.ulp_exact <= limit + 0.5);
  } else if (is_within) {
    const double scale = rule.kind == Bound::Kind::relative ? to_double(type, exact.want) : 1;
    const double error = std::fabs(absolute_error(type, got, exact.want) / scale);
    finding.error = *finding.ulp == 0 ? 0 : error < infinite_error ? error : infinite_error;
    is_within = finding.error <= limit;
  }
  finding.kind = is_within ? Finding::Kind::right : Finding::Kind::beyond_bound;
  return finding;
}

Finding ChunkJudge::judge(std::size_t index, Bits got) const {
  Finding best = judge_against(index, got, truth.values[index]);
  if (got == best.truth.want || sweep.subnormals == Subnormals::kept ||
      best.kind == Finding::Kind::undefined) {
    return best;
  }
  const auto consider = [&](const Finding& other) {
    const auto badness = [](const Finding& one) {
      return std::pair(one.is_wrong(), one.ulp.value_or(~Bits{0}));
    };
    best = badness(other) < badness(best) ? other : best;
  };
  // A zero is right if it stands for a subnormal that would be.
  const auto consider_flushed_result = [&](const Rounded& exact) {
    const Bits sign = top_bit(ScalarType::f32);
    const Bits normal = Bits{1} << format_of(ScalarType::f32).fraction_bits;
    if (output.type != ScalarType::f32 || got != (exact.want & sign)) {
      return;
    }
    const Bits magnitude = exact.want & ~sign;
    const bool is_tiny = magnitude < normal || (magnitude == normal && exact.offset < 0);
    const Finding nearest = judge_against(index, got | (normal - 1), exact);
    if (is_tiny || (!nearest.is_wrong() && bound(nearest.bound).kind == Bound::Kind::ulp)) {
      consider({.bound = best.bound, .truth = {got}, .flushed_result = true});
    }
  };
  consider_flushed_result(truth.values[index]);
  if (truth.blocks[index / sweep_block].has_flushed) {
    // A function that compares flushed operands may still return one of them as it was.
    for (const Bits result : {got, flushed(output.type, got)}) {
      Finding other = judge_against(index, result, truth.flushed[index]);
      other.flushed_operands = true;
      other.flushed_result = result != got;
      consider(other);
    }
    consider_flushed_result(truth.flushed[index]);
  }
  return best;
}

}  // namespace kerndiff
