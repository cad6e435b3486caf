#include "reference/sweep/exact_result.hpp"

#include <algorithm>
#include <cmath>

#include "harness/case/tables/replay.hpp"
#include "harness/support/error.hpp"
#include "reference/exact/rounding.hpp"
#include "reference/sweep/round_estimates.hpp"

namespace kerndiff {
namespace {

/// Beyond anything that arithmetic on a few doubles can reach.
constexpr mpfr_exp_t far_exponent = 1 << 14;

Rounded round_float(const Arithmetic& arithmetic, const Enclosure& value,
                    const SweepOutput& output) {
  constexpr std::array directions{MPFR_RNDN, MPFR_RNDZ, MPFR_RNDU, MPFR_RNDD};
  const mpfr_rnd_t direction = directions[static_cast<std::size_t>(output.rounding)];
  // Far outside the type's range no precision is needed, and MPFR's own range may have run out.
  for (const mpfr_srcptr end : {value.low(), value.high()}) {
    const mpfr_exp_t exponent = mpfr_regular_p(end) ? mpfr_get_exp(end) : 0;
    const bool is_inner = (end == value.low()) == (mpfr_signbit(end) == 0);
    if (is_inner ? exponent > far_exponent : exponent < -far_exponent) {
      Real point(mpfr_get_prec(end));
      mpfr_set(point, end, MPFR_RNDN);
      const double rounded = round_to_float(arithmetic, Enclosure(point), output.type, direction);
      const double underflow_offset = rounded == 0 ? least_offset : -1;
      return {from_double(output.type, rounded), is_inner ? greatest_offset : underflow_offset};
    }
  }
  const double rounded = round_to_float(arithmetic, value, output.type, direction);
  if (std::isnan(rounded)) {
    return {canonical_nan(output.type)};
  }
  const Bits want = from_double(output.type, rounded);
  if (value.is_point() && mpfr_cmp_d(value.low(), rounded) == 0) {
    return {want};
  }
  const double offset = locate(value, output.type, rounded).offset * std::copysign(1.0, rounded);
  return {want, std::copysign(std::clamp<double>(std::fabs(offset), least_offset, greatest_offset),
                              offset)};
}

/// Nothing for a fraction.
std::optional<Rounded> to_integer_type(const Enclosure& value, ScalarType type) {
  const bool fits =
      mpfr_number_p(value.low()) != 0 &&
      mpfr_cmp_si(value.high(), static_cast<long>(lowest_integer(type))) >= 0 &&
      mpfr_cmp_ui(value.low(), static_cast<unsigned long>(highest_integer(type))) <= 0;
  if (!fits) {
    return Rounded{0, NAN};
  }
  const std::optional<Bits> whole = to_whole_number(value);
  return whole ? std::optional(Rounded{*whole & all_bits(type)}) : std::nullopt;
}

}  // namespace

Rounded exact_result(const Sweep& sweep, const SweepOutput& output, const Expression& reference,
                     std::span<const Bits> input) {
  std::vector<Buffer> operands;
  for (std::size_t position = 0; position < input.size(); ++position) {
    operands.emplace_back(Buffer::filled(sweep.operands[position].type, 1)).set(0, input[position]);
  }
  const bool gives_float = is_float(output.type);
  const auto result = with_enough_precision(
      gives_float ? output.type : ScalarType::f64, [&](const Arithmetic& arithmetic) {
        const Enclosure value = enclose(reference, arithmetic, operands, 0);
        return gives_float ? round_float(arithmetic, value, output)
                           : to_integer_type(value, output.type);
      });
  if (!result || !*result) {
    throw Error("{}: for {} it is {}", output.reference.place, spell_input(sweep.operands, input),
                result ? fmt::format("no whole number, as {} needs; use trunc, floor or rint",
                                     name_of(output.type))
                       : fmt::format("not settled by {} bits of precision", precisions.back()));
  }
  return **result;
}

}  // namespace kerndiff
