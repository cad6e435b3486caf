#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "tests/reference/fast_support.hpp"

namespace kerndiff {
namespace {

/// An error may use this much of its radius.
constexpr double allowed_share = 0.25;

/// One list for each operand.
using Columns = std::vector<Numbers>;

testing::AssertionResult has_room(const Expression& call, const Numbers& operands, double value,
                                  double radius) {
  const double share = share_of_radius(call, operands, value, radius);
  if (share <= allowed_share) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure()
         << fmt::format("{}({}) is given as {} with radius {}, and uses {} of that",
                        call.function->name, fmt::join(operands, ", "), value, radius, share);
}

void expect_room(const Expression& call, const Columns& columns) {
  for (const Instructions instructions : usable_instructions()) {
    Estimator estimator = Estimator::of(call, ScalarType::f32, instructions).value();
    Estimates result;
    for (std::size_t start = 0; start < columns[0].size(); start += estimate_block) {
      const std::size_t count = std::min(estimate_block, columns[0].size() - start);
      std::vector<const double*> operands;
      for (const Numbers& column : columns) {
        operands.push_back(&column[start]);
      }
      estimator.estimate(operands, count, result);
      for (std::size_t index = 0; index < count; ++index) {
        Numbers row;
        for (const double* operand : operands) {
          row.push_back(operand[index]);
        }
        ASSERT_TRUE(has_room(call, row, result.values[index], result.radii[index]));
      }
    }
  }
}

Columns all_combinations(const Numbers& numbers, std::size_t arity) {
  Columns columns(arity);
  const auto count = static_cast<std::size_t>(std::pow(numbers.size(), arity));
  for (std::size_t row = 0; row < count; ++row) {
    std::size_t digits = row;
    for (Numbers& column : columns) {
      column.push_back(numbers[digits % numbers.size()]);
      digits /= numbers.size();
    }
  }
  return columns;
}

TEST(FastMargin, HoldsAtHardPlaces) {
  const std::array<Numbers, 4> by_arity{
      hard_places(),
      {0,   -0.0, 0.5,      -0.5,      1,          -1,      2,        -2,       3,         -3, 2.5,
       130, -150, 0x1p-149, -0x1p-149, 0x1p24 - 1, FLT_MAX, -FLT_MAX, INFINITY, -INFINITY, NAN},
      {0, -0.0, 1, -1, 3, 0x1p-149, -FLT_MAX, INFINITY, -INFINITY, NAN},
      {-0.0, 3, 0x1p-149, FLT_MAX, -INFINITY, NAN}};
  for (const MathFunction& function : math_functions()) {
    const Expression call = call_of(function);
    const std::size_t arity = call.operands.size();
    expect_room(call, all_combinations(by_arity[arity - 1], arity));
  }
}

TEST(FastMargin, HoldsOnSeededFloats) {
  for (const MathFunction& function : math_functions()) {
    const Expression call = call_of(function);
    Columns columns;
    for (unsigned position = 0; position < call.operands.size(); ++position) {
      columns.push_back(seeded_floats(500, position));
    }
    expect_room(call, columns);
  }
}

}  // namespace
}  // namespace kerndiff
