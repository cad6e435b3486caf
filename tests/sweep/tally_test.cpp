#include <random>

#include "harness/sweep/verdict.hpp"
#include "tests/helpers/helpers.hpp"

#include "tests/judge/float_bits.hpp"

namespace kerndiff {
namespace {

using enum ScalarType;
using Kind = Finding::Kind;

constexpr Bits nan = canonical_nan(f32);

/// A chunk of one float operand and one float output, filled in by hand.
struct Chunk {
  explicit Chunk(std::size_t count, Bound::Kind kind = Bound::Kind::ulp, double limit = 2) {
    sweep.outputs[0].bounds = {{kind}};
    for (RoundedColumn* column : {&operand, &got, &truth.values, &truth.flushed}) {
      column->resize(f32, count);
    }
    truth.blocks.resize(count / sweep_block + 1);
    truth.limits = {{limit}};
    operands = {operand.want()};
  }

  void set(std::size_t index, Bits x, Bits result, const Rounded& exact) {
    operand.want().set(index, x);
    got.want().set(index, result);
    truth.values.want().set(index, exact.want);
    truth.values.offsets[index] = static_cast<float>(exact.offset);
  }

  ChunkJudge judge() const { return {sweep, sweep.outputs[0], 1, operands, truth}; }

  Finding judge_one(Bits x, Bits result, const Rounded& exact) {
    set(0, x, result, exact);
    return judge().judge(0, result);
  }

  Sweep sweep{.operands = {{"x", f32}}, .outputs = {{"out", f32}}};
  RoundedColumn operand;
  RoundedColumn got;
  Truth truth;
  std::vector<Column> operands;
};

TEST(ChunkJudge, TheVerdictIsByStepsAndTheExactErrorStandsBesideIt) {
  Chunk chunk(1);
  const Finding within = chunk.judge_one(one_f32, one_f32 + 7, {one_f32 + 5, -0.375});
  EXPECT_EQ(within.kind, Kind::right);
  EXPECT_EQ(within.ulp, 2);
  EXPECT_EQ(within.ulp_exact, 2.375);
  EXPECT_EQ(chunk.judge_one(one_f32, one_f32 + 8, {one_f32 + 5, 0.375}).kind, Kind::beyond_bound);
}

TEST(ChunkJudge, TheExactErrorIsInTheUlpOfTheExactValue) {
  EXPECT_EQ(error_from(f32, one_f32 + 1, {one_f32, -0.25}), 2.25);
  EXPECT_EQ(error_from(f32, one_f32 - 1, {one_f32, 0.25}), 0.75);
  EXPECT_EQ(error_from(f32, minus_zero | 1, {1, 0.25}), 2.25);
  EXPECT_EQ(error_from(f32, infinity, {infinity, 1e9}), 0);
}

TEST(ChunkJudge, NoBoundLoosensASpecialValue) {
  Chunk chunk(1, Bound::Kind::ulp, 100);
  EXPECT_EQ(chunk.judge_one(one_f32, minus_zero, {0}).kind, Kind::wrong_special_value);
  EXPECT_EQ(chunk.judge_one(one_f32, 1, {0}).kind, Kind::wrong_special_value);
  EXPECT_EQ(chunk.judge_one(one_f32, infinity - 1, {infinity}).kind, Kind::wrong_special_value);
  EXPECT_EQ(chunk.judge_one(one_f32, nan, {one_f32}).kind, Kind::wrong_special_value);
  EXPECT_EQ(chunk.judge_one(0, one_f32 + 1, {one_f32}).kind, Kind::wrong_special_value);
  // An underflow, a narrow overflow and a rounded constant are ordinary results.
  EXPECT_EQ(chunk.judge_one(one_f32, 1, {0, 0.25}).kind, Kind::right);
  EXPECT_EQ(chunk.judge_one(one_f32, infinity - 1, {infinity, 3}).kind, Kind::right);
  EXPECT_EQ(chunk.judge_one(one_f32, infinity - 1, {infinity, 300}).kind, Kind::beyond_bound);
  EXPECT_EQ(chunk.judge_one(0, 0x3fc90fdc, {0x3fc90fdb, -0.37}).kind, Kind::right);
}

TEST(ChunkJudge, AbsoluteAndRelativeBoundsCountFromTheRoundedValue) {
  Chunk absolute(1, Bound::Kind::absolute, 0x1p-22);
  EXPECT_EQ(absolute.judge_one(one_f32, one_f32 + 2, {one_f32, -0.4}).kind, Kind::right);
  EXPECT_EQ(absolute.judge_one(one_f32, one_f32 + 3, {one_f32, 0.4}).kind, Kind::beyond_bound);
  Chunk relative(1, Bound::Kind::relative, 0x1p-22);
  EXPECT_EQ(relative.judge_one(one_f32, 0x7e000002, {0x7e000000, 0.1}).error, 0x1p-22);
  EXPECT_EQ(relative.judge_one(one_f32, 0x01000003, {0x01000000, 0.1}).kind, Kind::beyond_bound);
}

TEST(ChunkJudge, FlushingExcusesOnlyWhatFlushingGives) {
  Chunk chunk(1, Bound::Kind::ulp, 0);
  EXPECT_TRUE(chunk.judge_one(one_f32, 0, {1000, 0.1}).is_wrong());
  chunk.sweep.subnormals = Subnormals::either;
  EXPECT_FALSE(chunk.judge_one(one_f32, 0, {1000, 0.1}).is_wrong());
  EXPECT_TRUE(chunk.judge_one(one_f32, minus_zero, {1000, 0.1}).is_wrong());
  EXPECT_TRUE(chunk.judge_one(one_f32, 0, {0x00800001, 0.1}).is_wrong());

  chunk.truth.blocks[0].has_flushed = true;
  chunk.truth.flushed.want().set(0, infinity);
  EXPECT_FALSE(chunk.judge_one(0x400000, infinity, {0x7f000000}).is_wrong());
  EXPECT_FALSE(chunk.judge_one(0x400000, 0x7f000000, {0x7f000000}).is_wrong());
  EXPECT_TRUE(chunk.judge_one(0x400000, 0x7f000001, {0x7f000000}).is_wrong());
}

/// Blocks of small errors, some with one result that is odd in a way of its own.
Chunk random_chunk(std::size_t blocks) {
  Chunk chunk(blocks * sweep_block);
  std::mt19937 random(7);
  constexpr std::array<Bits, 6> starts{0x3f900000, 0xbf7ffe00, 0,
                                       0x7f7ffe00, 0x80700000, 0x40000000};
  for (std::size_t index = 0; index < blocks * sweep_block; ++index) {
    const std::size_t block = index / sweep_block;
    const Bits want =
        std::min<Bits>(starts[block % 6] + index % sweep_block, block % 6 == 3 ? infinity : ~0U);
    Bits got =
        want + (block % 4 > 0 && want > 9 && want < infinity - 9 ? random() % (block % 4 + 1) : 0);
    if (block % 5 == 0 && index % sweep_block == 700) {
      got = std::array<Bits, 4>{want ^ minus_zero, want - 3, 0xffc00001, want - 1}[block / 5 % 4];
    }
    chunk.set(index, one_f32 + (block << 20) + index % sweep_block, got,
              {want, (static_cast<int>(random() % 999) - 499) / 1e3});
  }
  return chunk;
}

TEST(SweepTally, TheBulkPathCountsAsTheJudgeOfSingleResultsDoes) {
  constexpr std::size_t count = 120 * sweep_block;
  Chunk chunk = random_chunk(120);
  SweepTally tally;
  const std::vector<std::uint32_t> wrong = tally.add(chunk.judge(), {0, count}, chunk.got.want());

  std::vector<std::uint32_t> expected_wrong;
  std::array<std::uint64_t, 5> histogram{};
  std::vector<float> errors;
  for (std::uint32_t index = 0; index < count; ++index) {
    const Finding finding = chunk.judge().judge(index, chunk.got.want()[index]);
    errors.push_back(static_cast<float>(finding.ulp_exact));
    histogram[std::min<Bits>(finding.ulp.value_or(4), 4)] += 1;
    if (finding.is_wrong()) {
      expected_wrong.push_back(index);
    }
  }
  EXPECT_EQ(wrong, expected_wrong);
  EXPECT_TRUE(std::equal(histogram.begin(), histogram.end() - 1, tally.histogram.begin()));
  EXPECT_EQ(tally.bounds[0].inputs, count);
  std::ranges::sort(errors, std::greater{});
  ASSERT_EQ(tally.candidates.size(), SweepTally::candidates_kept);
  for (std::size_t rank = 0; rank < tally.candidates.size(); ++rank) {
    EXPECT_EQ(tally.candidates[rank].finding.ulp_exact, errors[rank]);
  }
}

TEST(DriftTally, CountsTheChangesAndKeepsTheLargest) {
  Chunk chunk(3000);
  RoundedColumn before;
  before.resize(f32, 3000);
  for (std::size_t index = 0; index < 3000; ++index) {
    chunk.set(index, one_f32, one_f32 + 10, {one_f32 + 10, 0.25});
    before.want().set(index, one_f32 + 10);
  }
  before.want().set(5, one_f32 + 11);
  before.want().set(1500, one_f32 + 12);
  chunk.got.want().set(2999, one_f32 + 7);
  DriftTally tally;
  tally.add(chunk.judge(), {100, 3000}, before.want(), chunk.got.want());
  EXPECT_EQ(tally.drift.changed, 3);
  EXPECT_EQ(tally.drift.closer, 2);
  EXPECT_EQ(tally.drift.further, 1);
  EXPECT_EQ(tally.drift.max_ulp, 3);
  EXPECT_EQ(tally.example, 3099);
}

}  // namespace
}  // namespace kerndiff
