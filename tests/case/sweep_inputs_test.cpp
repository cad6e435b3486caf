#include "harness/case/tables/sweep_inputs.hpp"

#include <cmath>
#include <set>

#include "harness/case/tables/replay.hpp"
#include "harness/case/tables/sweep_values.hpp"
#include "harness/model/numeral.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

using enum ScalarType;
using ::testing::IsSupersetOf;

std::vector<Tuple> all_of(const SweepInputs& inputs) {
  std::vector<Tuple> tuples;
  for (std::uint64_t index = 0; index < inputs.count(); ++index) {
    tuples.push_back(inputs.at(index));
  }
  return tuples;
}

TEST(SweepInputs, ACompleteSweepHasEachInputOnce) {
  const Sweep sweep{.operands = {{"n", i32, ValueRange{0xffffffff, 0}}, {"x", f16}}};
  const SweepInputs inputs(sweep, {.complete = 1 << 17});
  ASSERT_TRUE(inputs.is_complete());
  const std::vector<Tuple> tuples = all_of(inputs);
  EXPECT_EQ(tuples.size(), 1 << 17);
  EXPECT_EQ(std::set(tuples.begin(), tuples.end()).size(), 1 << 17);
  EXPECT_EQ(tuples[0][0], 0xffffffff);
}

TEST(SweepInputs, ThirtyTwoBitsFitAndMoreDoNot) {
  const InputBudget budget{sweep_size_limit, 10};
  const Sweep single{.operands = {{"x", f32}}};
  EXPECT_EQ(SweepInputs(single, budget).count(), sweep_size_limit);
  EXPECT_EQ(SweepInputs(single, budget).at(0xbf800000), Tuple{0xbf800000});
  EXPECT_TRUE(SweepInputs({.operands = {{"x", bf16}, {"y", bf16}}}, budget).is_complete());
  EXPECT_FALSE(SweepInputs({.operands = {{"x", f32}, {"y", u8}}}, budget).is_complete());
  EXPECT_FALSE(SweepInputs({.operands = {{"x", f64}, {"y", u64}}}, budget).is_complete());
}

TEST(SweepInputs, EverySampleHasTheSpecialValuesAndTheHardOnes) {
  for (const bool is_constant : {false, true}) {
    const Sweep sweep{.operands = {{"x", f32}}, .is_constant = is_constant, .hard = {{0x12345678}}};
    EXPECT_THAT(all_of(SweepInputs(sweep, {})), IsSupersetOf(std::vector<Tuple>{{0},
                                                                                {0x80000000},
                                                                                {1},
                                                                                {0x807fffff},
                                                                                {0x7f800000},
                                                                                {0xff800000},
                                                                                {0x7fc00000},
                                                                                {0x12345678}}));
    const Sweep pair{.operands = {{"x", f32}, {"y", f32}}, .is_constant = is_constant};
    EXPECT_THAT(
        all_of(SweepInputs(pair, {})),
        IsSupersetOf(std::vector<Tuple>{{0x80000000, 0}, {0x7f800000, 0xff800000}, {1, 1}}));
  }
}

TEST(SweepInputs, AChunkHoldsTheSameWhereverItStarts) {
  const Sweep sampled{.operands = {{"x", f32}, {"n", i16}}};
  Sweep replayed = sampled;
  replayed.replay = {{{0x80000020, 0x20}, {0xfff0, 0x30}}, {{5, 5}, {7, 7}}};
  for (const Sweep& sweep : {sampled, replayed}) {
    const SweepInputs inputs(sweep, {.sample = 1000});
    std::vector<std::uint32_t> xs(inputs.count() - 7);
    std::vector<std::uint16_t> ns(xs.size());
    inputs.fill(7, xs.size(),
                std::vector<Column>{{f32, reinterpret_cast<std::byte*>(xs.data())},
                                    {i16, reinterpret_cast<std::byte*>(ns.data())}});
    for (std::size_t index = 0; index < xs.size(); ++index) {
      ASSERT_EQ(inputs.at(index + 7), (Tuple{xs[index], ns[index]})) << index;
    }
  }
}

TEST(SweepInputs, ARangeAcrossZeroHasBothZeros) {
  const Sweep sweep{.operands = {{"x", f32}}, .replay = {{{0x80000001, 2}}}};
  EXPECT_THAT(all_of(SweepInputs(sweep, {})),
              ElementsAre(Tuple{0}, Tuple{1}, Tuple{2}, Tuple{0x80000000}, Tuple{0x80000001}));
}

TEST(SweepInputs, TheSampleReachesEveryScaleAndKeepsToAnIntegersRange) {
  const Sweep sweep{.operands = {{"n", i32, ValueRange{2, 9}}, {"x", f32}}};
  std::set<Bits> orders;
  std::set<Bits> exponents;
  std::size_t moderate = 0;
  const std::vector<Tuple> tuples = all_of(SweepInputs(sweep, {.sample = 20000}));
  for (const Tuple& tuple : tuples) {
    orders.insert(tuple[0]);
    exponents.insert(tuple[1] >> 23);
    moderate += std::abs(std::log2(std::abs(to_double(f32, tuple[1])))) < 7 ? 1 : 0;
  }
  EXPECT_THAT(orders, ElementsAre(2, 3, 4, 5, 6, 7, 8, 9));
  EXPECT_EQ(exponents.size(), 512);
  EXPECT_GT(moderate, tuples.size() / 3);
}

// Stored digests are comparable only as long as the inputs stay the same.
TEST(SweepInputs, TheSampleIsFixed) {
  const Sweep sweep{.operands = {{"x", f32}, {"y", f64}, {"n", i32}}};
  std::uint64_t sum = 0;
  for (const Tuple& tuple : all_of(SweepInputs(sweep, {.sample = 1000}))) {
    sum = scramble(sum + tuple[0] + tuple[1] + tuple[2]);
  }
  EXPECT_EQ(sum, 10019215204398890842U);
}

TEST(SweepInputs, ASpelledValueReadsBackAsItself) {
  for (const ScalarType type : {f16, bf16, f32, f64, i8, i64, u64}) {
    for (const Tuple& tuple : all_of(SweepInputs({.operands = {{"x", type}}}, {.sample = 500}))) {
      ASSERT_EQ(parse_numeral(type, spell_value(type, tuple[0])), tuple[0]) << name_of(type);
    }
  }
}

}  // namespace
}  // namespace kerndiff
