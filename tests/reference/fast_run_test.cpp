#include <gmock/gmock.h>

#include <bit>
#include <cmath>
#include <map>

#include "tests/reference/fast_support.hpp"

namespace kerndiff {
namespace {

std::vector<Expression> calls_of_one_operand() {
  std::vector<Expression> calls;
  for (const MathFunction& function : math_functions()) {
    if (function.arity == 1) {
      calls.push_back(call_of(function));
    }
  }
  return calls;
}

/// Where a run's estimate is furthest from the estimate of the element alone, in their radii.
std::size_t most_doubtful(const Estimates& run, const Estimates& alone) {
  std::size_t worst = estimate_block / 3;
  double worst_share = 0;
  for (std::size_t index = 0; index < estimate_block; ++index) {
    const double value = run.values[index];
    const double radius = run.radii[index];
    const bool agree = radius == alone.radii[index] && identical(value, alone.values[index]);
    if (radius <= 0 && !agree) {
      return index;
    }
    const double share = radius > 0 ? std::fabs(value - alone.values[index]) / radius : 0;
    if (std::isnan(share)) {
      return index;
    }
    if (share > worst_share) {
      worst = index;
      worst_share = share;
    }
  }
  return worst;
}

/// The exact tier judges one element of each run, which a comparison of all of them picks.
void expect_room(const std::vector<FloatRun>& runs) {
  for (const Expression& call : calls_of_one_operand()) {
    for (const Instructions instructions : usable_instructions()) {
      Estimator estimator = Estimator::of(call, ScalarType::f32, instructions).value();
      Estimates together;
      Estimates alone;
      for (const FloatRun& run : runs) {
        estimator.estimate_run(run.first, run.step, estimate_block, together);
        together.spread();
        estimator.estimate(std::array{run.values.data()}, estimate_block, alone);
        const std::size_t index = most_doubtful(together, alone);
        ASSERT_TRUE(
            has_room(call, {run.values[index]}, together.values[index], together.radii[index]));
      }
    }
  }
}

/// Both the aligned run that holds a number, and one with the number in its midst.
std::vector<FloatRun> runs_through(const Numbers& numbers) {
  std::map<std::uint32_t, FloatRun> runs;
  for (const double number : numbers) {
    const auto bits = std::bit_cast<std::uint32_t>(static_cast<float>(number));
    for (const std::uint32_t first : {bits & ~1023U, (bits & ~15U) - 480}) {
      const bool is_one_binade = first >> 23 == (first + 1023) >> 23;
      if (is_one_binade && std::isfinite(std::bit_cast<float>(first))) {
        runs.try_emplace(first, first);
      }
    }
  }
  std::vector<FloatRun> distinct;
  for (const auto& [first, run] : runs) {
    distinct.push_back(run);
  }
  return distinct;
}

TEST(FastRuns, HoldAtHardPlaces) {
  expect_room(runs_through(hard_places()));
}

// Steps of a half, 1 and 2 are where waves and poles could alias with the nodes.
TEST(FastRuns, HoldInEveryBinadeWhereWavesShorten) {
  Numbers numbers;
  for (int exponent = -12; exponent < 28; ++exponent) {
    numbers.push_back(std::ldexp(1.7, exponent));
    numbers.push_back(std::ldexp(-1.3, exponent));
  }
  expect_room(runs_through(numbers));
}

TEST(FastRuns, HoldOnSeededFloats) {
  expect_room(runs_through(seeded_floats(60, 30)));
}

TEST(FastRuns, SeldomLeaveARoundingOpen) {
  std::vector<FloatRun> runs;
  for (std::uint32_t binade = 0; binade < 512; ++binade) {
    if (binade % 256 != 255) {
      runs.emplace_back(binade << 23 | (binade * 2731 % 8192) << 10);
    }
  }
  Estimates result;
  for (const Expression& call : calls_of_one_operand()) {
    Estimator estimator = Estimator::of(call).value();
    int open = 0;
    for (const FloatRun& run : runs) {
      estimator.estimate_run(run.first, run.step, estimate_block, result);
      result.spread();
      for (std::size_t index = 0; index < estimate_block; ++index) {
        open += needs_exact_tier(result.values[index], result.radii[index]) ? 1 : 0;
      }
    }
    // One in 100,000.
    EXPECT_LE(open, 5) << call.function->name;
  }
}

TEST(FastRuns, MayBeShortAndBeginAtEitherZero) {
  Estimator estimator = Estimator::of(parse_over_xyzw("1 / y")).value();
  Estimates result;
  result.values[2] = 7;
  estimator.estimate_run(-0.0, -0x1p-149, 2, result);
  result.spread();
  EXPECT_THAT(std::span(result.values).first(3), testing::ElementsAre(-INFINITY, -0x1p149, 7));
  estimator.estimate_run(0, 0x1p-149, 2, result);
  result.spread();
  EXPECT_THAT(std::span(result.values).first(3), testing::ElementsAre(INFINITY, 0x1p149, 7));
}

TEST(FastRuns, ServeACallWithinALargerExpression) {
  Estimator estimator = Estimator::of(parse_over_xyzw("x < 2 + 0x1p-13 ? -exp(x) : x")).value();
  Estimates result;
  const FloatRun run(std::bit_cast<std::uint32_t>(2.0F));
  estimator.estimate_run(run.first, run.step, estimate_block, result);
  result.spread();
  EXPECT_TRUE(has_room(parse_over_xyzw("exp(x)"), {run.values[511]}, -result.values[511],
                       result.radii[511]));
  EXPECT_EQ(result.values[512], run.values[512]);
  EXPECT_EQ(result.radii[512], 0);
}

}  // namespace
}  // namespace kerndiff
