#include <gmock/gmock.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

#include "tests/reference/fast_support.hpp"

namespace kerndiff {
namespace {

/// One list for each operand.
using Columns = std::vector<Numbers>;

bool has_limits(const MathFunction& function) {
  return function.name == "jn" || function.name == "yn" || function.name == "quantize";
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
        // Only an order or a format that is out of range may go without an estimate.
        ASSERT_TRUE(result.radii[index] < INFINITY || has_limits(*call.function))
            << call.function->name;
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

// An exact product or sum hands a function more bits and a wider range than a float has.
TEST(FastMargin, HoldsOnProductsOfFloats) {
  for (const MathFunction& function : math_functions()) {
    const Expression call = call_of(function);
    Columns columns;
    for (unsigned position = 0; position < call.operands.size(); ++position) {
      Numbers& column = columns.emplace_back(seeded_floats(300, 10 + position));
      std::ranges::transform(column, seeded_floats(300, 20 + position), column.begin(),
                             std::multiplies());
    }
    expect_room(call, columns);
  }
}

TEST(FastMargin, HoldsForBesselFunctionsOfHighOrder) {
  Columns columns(2);
  for (const double order : {2, 3, 10, 33, 34, 64, 130, 1024}) {
    for (const double scale : {1e-11, 1e-3, 0.1, 0.5, 0.9, 0.99, 1.0, 1.01, 1.1, 2.0, -7.0, 1e9}) {
      columns[0].push_back(order);
      columns[1].push_back(static_cast<float>(order * scale));
    }
  }
  expect_room(call_of(*find_function("jn")), columns);
  expect_room(call_of(*find_function("yn")), columns);
}

TEST(FastMargin, QuantizeIsExactOnAndBetweenTies) {
  Columns columns(3);
  for (Bits half = 0; half < 1 << 16; half += 16) {
    for (const auto& [fraction_bits, min_exponent] : {std::pair{3, -6}, {2, -14}, {0, -126}}) {
      columns[0].push_back(to_double(ScalarType::f16, half));
      columns[1].push_back(fraction_bits);
      columns[2].push_back(min_exponent);
    }
  }
  expect_room(call_of(*find_function("quantize")), columns);
}

TEST(FastMargin, TheYardstickRejectsWrongEstimates) {
  const Expression root = call_of(*find_function("sqrt"));
  const double nearest = std::sqrt(2.0);
  EXPECT_TRUE(has_room(root, {2}, nearest, rounded_to_odd));
  EXPECT_FALSE(has_room(root, {2}, std::nextafter(nearest, 0), rounded_to_odd));
  EXPECT_FALSE(has_room(root, {2}, nearest, 0));
  EXPECT_FALSE(has_room(root, {2}, nearest, DBL_EPSILON));
  EXPECT_FALSE(has_room(root, {-0.0}, 0, 0));
  EXPECT_FALSE(has_room(root, {-1}, 0, 1));
}

}  // namespace
}  // namespace kerndiff
