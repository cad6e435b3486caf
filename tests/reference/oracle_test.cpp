#include "reference/oracle.hpp"

#include <cmath>

#include "harness/case/suite.hpp"
#include "harness/case/tables/replay.hpp"
#include "harness/case/tables/sweep_inputs.hpp"
#include "harness/case/tables/sweep_values.hpp"
#include "reference/reference.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

using enum ScalarType;

std::vector<Truth> tell(Oracle& oracle, const Sweep& sweep, const std::vector<Tuple>& inputs) {
  std::vector<RoundedColumn> storage(sweep.operands.size());
  std::vector<Column> columns;
  for (std::size_t position = 0; position < storage.size(); ++position) {
    storage[position].resize(sweep.operands[position].type, inputs.size());
    columns.push_back(storage[position].want());
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      columns.back().set(index, inputs[index][position]);
    }
  }
  std::vector<Truth> truths(sweep.outputs.size());
  oracle.tell(columns, inputs.size(), truths);
  return truths;
}

/// Compares every `stride`th result of both tiers together with the exact tier's alone.
void expect_exact(const Sweep& sweep, const std::vector<Tuple>& inputs, std::size_t stride) {
  Oracle oracle(sweep);
  const std::vector<Truth> truths = tell(oracle, sweep, inputs);
  for (std::size_t output = 0; output < truths.size(); ++output) {
    for (std::size_t index = 0; index < inputs.size(); index += stride) {
      const Rounded got = truths[output].values[index];
      const Rounded want = oracle.tell_exactly(output, inputs[index], false);
      const bool overflows = want.offset >= 1 && (got.offset >= 1 || got.offset == 0);
      const bool offsets_agree = overflows ||
                                 std::fabs(got.offset - want.offset) <= offset_margin ||
                                 (std::isnan(got.offset) && std::isnan(want.offset));
      ASSERT_TRUE(got.want == want.want && offsets_agree)
          << spell_input(sweep.operands, inputs[index]) << ": " << std::hex << got.want << " + "
          << got.offset << " against " << want.want << " + " << want.offset;
    }
  }
}

Sweep function(ScalarType operand, const std::string& reference, ScalarType result,
               Direction rounding = Direction::nearest) {
  return {.operands = {{"x", operand}},
          .outputs = {{"out", result, {reference, "place"}, rounding}}};
}

Rounded result_of(const Sweep& sweep, Bits input) {
  Oracle oracle(sweep);
  return tell(oracle, sweep, {{input}})[0].values[0];
}

TEST(Oracle, BothTiersGiveWhatTheExactOneDoesForTheWholeSuite) {
  std::size_t compared = 0;
  for (const Case& test_case :
       select_cases(std::vector<std::string>{"math"}, built_in_suite(), Variants::quick)) {
    SCOPED_TRACE(test_case.name);
    check_references(test_case);
    Sweep sweep = *test_case.sweep;
    if (sweep.is_constant || !Oracle(sweep).has_fast_tier()) {
      continue;
    }
    const SweepInputs sample(sweep, {.sample = 200});
    sweep.is_constant = true;
    const SweepInputs special(sweep, {});
    std::vector<Tuple> inputs;
    for (std::uint64_t index = 0; index < special.count() + 200; ++index) {
      inputs.push_back(index < 200 ? sample.at(sample.count() - 1 - index)
                                   : special.at(index - 200));
    }
    expect_exact(sweep, inputs, 1);
    ++compared;
  }
  EXPECT_GT(compared, 300);
}

TEST(Oracle, RunsOfFloatsAreRoundedAsSingleInputsAre) {
  for (const char* reference : {"exp(x)", "log(x)", "sin(x)", "tanh(x)", "1 / x", "x"}) {
    for (const ScalarType result : {f32, f16, bf16}) {
      for (std::uint64_t run = 0; run < 60; ++run) {
        SCOPED_TRACE(reference);
        // Half of the runs lie near 1, and so reach overflow and underflow in each type.
        const Bits first = run % 2 == 0 ? scramble(run) >> 32
                                        : (0x3e000000 + scramble(run) % 0x5000000) | run << 30;
        std::vector<Tuple> inputs;
        for (Bits index = 0; index < sweep_block; ++index) {
          inputs.push_back({(first & 0x7ffffc00) + (run % 4 < 2 ? 0x80000000 : 0) + index});
        }
        const bool is_arithmetic = !std::string_view(reference).ends_with(')');
        const auto rounding = static_cast<Direction>(is_arithmetic ? run % 5 % 4 : 0);
        expect_exact(function(f32, reference, result, rounding), inputs, 93);
      }
    }
  }
}

TEST(Oracle, KnowsWhichReferencesOnlyTheExactTierCanDo) {
  const auto is_fast = [](const Sweep& sweep) { return Oracle(sweep).has_fast_tier(); };
  EXPECT_TRUE(is_fast(function(f32, "x < 0 ? 0 : -exp(-x)", f32)));
  EXPECT_FALSE(is_fast(function(f32, "1 / (1 + exp(-x))", f32)));
  EXPECT_FALSE(is_fast(function(f64, "exp(x)", f64)));
}

TEST(Oracle, RoundsInEachDirection) {
  const auto third = [](Direction direction, double x) {
    return result_of(function(f32, "x / 3", f32, direction), from_double(f32, x)).want;
  };
  EXPECT_EQ(third(Direction::nearest, 1), 0x3eaaaaab);
  EXPECT_EQ(third(Direction::toward_zero, -1), 0xbeaaaaaa);
  EXPECT_EQ(third(Direction::up, -1), 0xbeaaaaaa);
  EXPECT_EQ(third(Direction::down, -1), 0xbeaaaaab);
  EXPECT_EQ(third(Direction::up, 0x1p-149), 1);
  EXPECT_EQ(result_of(function(f32, "exp(x)", f32, Direction::up), 0xfe000000).want, 1);
  EXPECT_EQ(result_of(function(f32, "exp(x)", f32, Direction::down), 0x7e000000).want, 0x7f7fffff);
  EXPECT_EQ(result_of(function(f32, "x", f16, Direction::toward_zero), 0x7f000000).want, 0x7bff);
  EXPECT_EQ(result_of(function(f32, "x", f16, Direction::toward_zero), 0x7f800000).want, 0x7c00);
}

TEST(Oracle, OnlyAnExactResultHasNoOffset) {
  EXPECT_EQ(result_of(function(f32, "log(x)", f32), 0x3f800000).offset, 0);
  EXPECT_EQ(result_of(function(f64, "log(x)", f64), 0).offset, 0);
  EXPECT_GT(result_of(function(f32, "exp(x)", f32), from_double(f32, -200)).offset, 0);
  EXPECT_GT(result_of(function(f64, "exp(x)", f64), from_double(f64, -2000)).offset, 0);
  EXPECT_TRUE(std::isnan(result_of(function(f32, "rint(x)", u8), from_double(f32, 256)).offset));
}

TEST(Oracle, FlushesOperandsAndResultsWhereItMust) {
  Sweep sweep = function(f32, "x * 4", f32);
  sweep.subnormals = Subnormals::flushed;
  EXPECT_EQ(result_of(sweep, 0x807fffff).want, 0x80000000);
  sweep.outputs[0].reference.text = "x / 4";
  EXPECT_EQ(result_of(sweep, 0x00800000).want, 0);
}

TEST(Oracle, AFractionForAnIntegerNamesItsInput) {
  EXPECT_THAT(error_of([] { result_of(function(f32, "x", i32), 0x3fc00000); }),
              StartsWith("place: for 0x1.8p+0 it is no whole number"));
}

}  // namespace
}  // namespace kerndiff
