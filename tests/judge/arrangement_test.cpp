// Unordered outputs, ignored bits and sums, as the judge sees them.

#include <algorithm>
#include <numeric>
#include <random>

#include "harness/case/inputs.hpp"
#include "harness/judge/poison.hpp"
#include "harness/judge/second_opinion.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

using Values = std::vector<Bits>;

constexpr Bits poison = 0xdededede;

class Arranging : public ::testing::Test {
 protected:
  Buffer buffer_of(const Values& values) const {
    Buffer buffer = Buffer::filled(out.type, values.size());
    for (std::size_t index = 0; index < values.size(); ++index) {
      buffer.set(index, values[index]);
    }
    return buffer;
  }

  /// The last `unwritten` elements follow these.
  void want(Values values, std::size_t unwritten = 0) {
    std::vector<bool> flags(values.size(), false);
    out.count = values.size() + unwritten;
    flags.resize(out.count, true);
    values.resize(out.count, poison);
    expectation.buffers = {{buffer_of(values), true, flags}};
    inputs = make_inputs(test_case);
    make_poison_wrong(test_case, expectation, inputs);
  }

  Verdict judge(const Values& got) {
    return judge_execution({test_case, inputs, expectation}, {.buffers = {buffer_of(got)}});
  }
  bool passes(const Values& got) { return judge(got).status == Status::pass; }
  std::string digest(const Values& got) { return judge(got).outputs.at(0).digest; }

  Case test_case{.buffers = {{"out", ScalarType::u32}}};
  BufferSpec& out = test_case.buffers[0];
  std::vector<Buffer> inputs;
  Expectation expectation;
};

TEST_F(Arranging, AnotherOrderPassesAndIsNoDrift) {
  out.rule.unordered_record = 1;
  want({5, 7, 5}, 1);
  const Verdict verdict = judge({7, 5, 5, poison});
  EXPECT_EQ(verdict.status, Status::pass);
  EXPECT_EQ(verdict.reason, "");
  EXPECT_EQ(verdict.outputs[0].checked, 3);
  EXPECT_EQ(digest({7, 5, 5, poison}), digest({5, 7, 5, poison}));
  EXPECT_NE(digest({7, 7, 5, poison}), digest({5, 7, 5, poison}));
}

TEST_F(Arranging, TheReasonNamesTheMissingOrSurplusValue) {
  out.rule.unordered_record = 1;
  want({5, 7, 5}, 1);
  EXPECT_EQ(judge({7, 7, 5, poison}).reason, "out lacks 5, and has a surplus 7");
  EXPECT_EQ(judge({5, 5, poison, poison}).reason, "out lacks 7");
  EXPECT_EQ(judge({9, 5, 5, 7}).reason, "out has a surplus 9");
  EXPECT_THAT(judge({5, poison, 5, 7}).reason, StartsWith("out[3] is 7"));
}

TEST_F(Arranging, ExactElementsGetNoToleranceAndAreNoNaNs) {
  constexpr Bits one = 0x3f800000;
  constexpr Bits minus_one = 0xffffffff;
  out.type = ScalarType::f32;
  out.rule = {.tolerance = Tolerance::in_ulp(4), .exact = {{1, 1, 2}}};
  for (const std::size_t record : {0, 2}) {
    out.rule.unordered_record = record;
    want({one, 7, one, minus_one});
    EXPECT_TRUE(passes({one + 4, 7, one, minus_one}));
    EXPECT_FALSE(passes({one, 7, one, minus_one - 1}));
    EXPECT_FALSE(passes({one, 8, one, minus_one}));
    EXPECT_NE(digest({one, 7, one, minus_one}), digest({one, 7, one, minus_one - 1}));
  }
  EXPECT_TRUE(passes({one + 1, minus_one, one + 2, 7}));
  out.rule.unordered_record = 0;
  EXPECT_EQ(judge({one, 8, one, minus_one}).reason, "out[1] is 0x00000008, not 0x00000007");
}

TEST_F(Arranging, RecordsStayTogether) {
  out.rule.unordered_record = 2;
  want({1, 10, 2, 20}, 2);
  EXPECT_TRUE(passes({2, 20, 1, 10, poison, poison}));
  EXPECT_FALSE(passes({1, 20, 2, 10, poison, poison}));
  EXPECT_EQ(judge({2, 21, 1, 10, poison, poison}).reason,
            "out lacks (2, 20), and has a surplus (2, 21)");
}

TEST_F(Arranging, PoisonNeverStandsForAValue) {
  out.rule.unordered_record = 1;
  want({1, poison});
  EXPECT_FALSE(passes({inputs[0][0], 1}));
  EXPECT_TRUE(passes({poison, 1}));

  out.rule.unordered_record = 0;
  out.rule.ignored = {{.bits = 0xffffff00}};
  want({0xde});
  EXPECT_FALSE(passes({inputs[0][0]}));
}

TEST_F(Arranging, WithAToleranceTheyPassJustIfSomeOrderDoes) {
  std::mt19937 random(2);
  out.rule.tolerance = {Tolerance::Kind::ulp, 1};
  std::array<int, 2> seen{};
  for (int round = 0; round < 2000; ++round) {
    const std::size_t length = out.rule.unordered_record = 1 + round % 3;
    std::vector<std::size_t> order(5);
    Values wanted(order.size() * length);
    Values got = wanted;
    for (Values* values : {&wanted, &got}) {
      std::ranges::generate(*values, [&] { return random() % (length == 1 ? 8 : 4); });
    }
    const auto order_fits = [&] {
      for (std::size_t index = 0; index < got.size(); ++index) {
        const Bits value = got[order[index / length] * length + index % length];
        if (std::max(value, wanted[index]) - std::min(value, wanted[index]) > 1) {
          return false;
        }
      }
      return true;
    };
    std::iota(order.begin(), order.end(), 0);
    bool fits = order_fits();
    while (!fits && std::ranges::next_permutation(order).found) {
      fits = order_fits();
    }
    want(wanted);
    ASSERT_EQ(passes(got), fits) << round;
    ++seen[fits ? 1 : 0];
  }
  EXPECT_GT(std::min(seen[0], seen[1]), 200);
}

TEST_F(Arranging, IgnoredBitsMayHoldAnythingAndOthersNot) {
  out.rule.ignored = {{.in_bytes = true, .first = 1, .last = 3, .every = 8},
                      {.first = 3, .last = 3}};
  want({1, 2, 3, 4});
  const Values noisy{0xabcdef01, 2, 0x303, 99};
  EXPECT_TRUE(passes(noisy));
  EXPECT_EQ(judge(noisy).outputs[0].checked, 3);
  EXPECT_EQ(judge(noisy).outputs[0].ignored, 3);
  EXPECT_EQ(digest(noisy), digest({1, 2, 3, 4}));
  EXPECT_EQ(judge({0xabcdef00, 2, 3, 4}).reason, "out[0] is 0, not 1");
  EXPECT_FALSE(passes({1, 0x102, 3, 4}));
}

TEST_F(Arranging, IgnoredFieldsDoNotOrderRecords) {
  out.rule.unordered_record = 2;
  out.rule.ignored = {{.every = 2}};
  want({0, 10, 1, 20});
  EXPECT_TRUE(passes({0, 20, 1, 10}));
  EXPECT_FALSE(passes({0, 20, 1, 20}));
}

TEST_F(Arranging, IgnoringEverythingIsNoPass) {
  out.rule.ignored = {{.last = 1}};
  want({1, 2});
  EXPECT_EQ(judge({1, 2}).status, Status::error);
  EXPECT_EQ(judge({1, 2}).reason,
            "nothing was checked: the case ignores all that the kernel writes");
}

TEST_F(Arranging, ASumHasItsOwnBoundAndItsLastBitsAreNoDrift) {
  constexpr Bits one = 0x3f800000;
  out.type = ScalarType::f32;
  out.rule.terms = Sum{};
  want({one, one});
  expectation.buffers[0].allowed = {0x1p-22, 0};
  EXPECT_TRUE(passes({one + 2, one}));
  EXPECT_FALSE(passes({one, one + 1}));
  EXPECT_EQ(judge({one + 3, one}).reason,
            "out[0] is 1.0000004, not 1 (3.58e-07 off, where its terms allow 2.38e-07)");
  EXPECT_EQ(digest({one + 2, one}), digest({one, one}));
  EXPECT_EQ(digest({one + 3, one}), digest({one + 4, one}));
  EXPECT_NE(digest({one + 3, one}), digest({one, one}));
}

TEST_F(Arranging, ASecondOpinionComparesRecordsWhereverTheyStand) {
  out.rule.unordered_record = 1;
  want({10, 20, 30});
  const auto is_mended_by = [&](const Values& other) {
    const Trial trial{test_case, inputs, expectation};
    Execution best{.buffers = {buffer_of({30, 11, 20})}};
    adopt_right_elements(trial, best, {.buffers = {buffer_of(other)}});
    return judge_execution(trial, best).status == Status::pass;
  };
  EXPECT_TRUE(is_mended_by({21, 31, 10}));
  EXPECT_FALSE(is_mended_by({20, 30, 30}));
}

TEST_F(Arranging, AMissedAbsoluteBoundSuggestsAnAbsoluteOne) {
  out.type = ScalarType::f32;
  out.rule.tolerance = {.kind = Tolerance::Kind::absolute_relative, .absolute = 1e-8};
  want({0x3f800000});
  EXPECT_EQ(judge({0x3f800001}).outputs[0].suggestion, R"({"abs": 1.3e-07})");
}

}  // namespace
}  // namespace kerndiff
