#include "reference/worker/math_bias.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <span>

#include "harness/model/scalar.hpp"
#include "harness/support/text.hpp"
#include "reference/shim/runtime.hpp"

namespace kerndiff {
namespace {

using OperandValues = std::span<const double>;

Freedoms chosen;
std::map<std::string_view, std::vector<std::vector<double>>> extremes_by_function;

void note(std::string_view function, OperandValues operands) {
  constexpr std::size_t kinds = 3;
  auto& extremes = extremes_by_function[function];
  if (extremes.empty()) {
    extremes.assign(kinds * operands.size(), {operands.begin(), operands.end()});
  }
  for (std::size_t index = 0; index < extremes.size(); ++index) {
    const double now = operands[index / kinds];
    const double held = extremes[index][index / kinds];
    const std::array<bool, kinds> is_beyond{now < held, held < now, std::abs(now) < std::abs(held)};
    if (is_beyond[index % kinds]) {
      extremes[index].assign(operands.begin(), operands.end());
    }
  }
}

bool is_biased_up(OperandValues operands) {
  if (chosen.bias != MathBias::mixed) {
    return chosen.bias == MathBias::up;
  }
  // A function gives one result for the same operands.
  const std::uint64_t mixed =
      short_digest({reinterpret_cast<const char*>(operands.data()), operands.size_bytes()});
  return (mixed >> chosen.seed % 64 & 1) != 0;
}

double biased(double value, ScalarType type, const MathBound& bound, bool is_up) {
  const FloatFormat format = format_of(type);
  const int exponent = std::max(std::ilogb(value), format.min_exponent()) - format.fraction_bits;
  const double reach = std::max({std::ldexp(static_cast<double>(bound.ulp), exponent),
                                 bound.absolute, bound.relative * std::abs(value)});
  const double moved = to_double(type, from_double(type, value + (is_up ? reach : -reach)));
  return std::isfinite(moved) ? moved : value;
}

}  // namespace

void set_math_freedoms(const Freedoms& freedoms) {
  chosen = freedoms;
}

std::vector<MathUse> math_used() {
  std::vector<MathUse> uses;
  uses.reserve(extremes_by_function.size());
  for (const auto& [function, extremes] : extremes_by_function) {
    uses.push_back({std::string(function), extremes});
  }
  return uses;
}

double runtime::apply_bias(const char* function, const double* operands, int count, Format format,
                           double value) {
  if (chosen.bias == MathBias::none && !chosen.lists_math) {
    return value;
  }
  const OperandValues all(operands, count);
  // No bound loosens a special value, such as exp(0) or log(1).
  if (value == 0 || !std::isfinite(value) ||
      !std::ranges::all_of(all, [](double x) { return std::isfinite(x); }) ||
      std::ranges::count(all, 0.0) == count) {
    return value;
  }
  if (chosen.lists_math) {
    note(function, all);
  }
  const auto bound = std::ranges::find(chosen.bounds, function, &MathBound::function);
  if (chosen.bias == MathBias::none || bound == chosen.bounds.end()) {
    return value;
  }
  return biased(value, format == Format::f32 ? ScalarType::f32 : ScalarType::f64, *bound,
                is_biased_up(all));
}

}  // namespace kerndiff
