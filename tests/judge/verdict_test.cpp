#include "harness/judge/verdict.hpp"

#include <csignal>

#include "harness/case/inputs.hpp"
#include "harness/judge/poison.hpp"
#include "harness/judge/second_opinion.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

using enum ScalarType;

Buffer floats(const std::vector<double>& values) {
  Buffer buffer = Buffer::filled(f32, values.size());
  for (std::size_t index = 0; index < values.size(); ++index) {
    buffer.set(index, from_double(f32, values[index]));
  }
  return buffer;
}

/// A kernel that should turn x = {1, 2, 3} into out = {1, 0.001, 3}.
class Judging : public ::testing::Test {
 protected:
  Verdict judge(const Buffer& out) {
    execution.buffers = {out, x};
    return judge();
  }
  Verdict judge() { return judge_execution({test_case, inputs, expectation}, execution); }
  bool may_be_contraction(const Buffer& out) {
    return may_be_rounding({test_case, inputs, expectation}, judge(out), false);
  }

  Buffer x = floats({1, 2, 3});
  Buffer right = floats({1, 0.001, 3});
  Case test_case{.buffers = {{"out", f32, false, 3}, {"x", f32, false, 3, x}}};
  std::vector<Buffer> inputs = make_inputs(test_case);
  Expectation expectation{.buffers = {{right, true}, {x, false}}};
  Execution execution;
};

TEST_F(Judging, ACompilerThatIsKilledFromOutsideHasNotCrashed) {
  const auto status_after = [&](int signal) {
    const Ending ending{Ending::Kind::signalled, signal};
    return judge_failure(test_case, failure_of(ending, Stage::compile, "the compiler", "")).status;
  };
  EXPECT_EQ(status_after(SIGKILL), Status::error);
  EXPECT_EQ(status_after(SIGSEGV), Status::crash);
}

TEST_F(Judging, TheRightValuesPass) {
  const Verdict verdict = judge(right);
  EXPECT_EQ(verdict.status, Status::pass);
  EXPECT_EQ(verdict.verified, Verified::run);
  ASSERT_EQ(verdict.outputs.size(), 1);
  EXPECT_EQ(verdict.outputs[0].checked, 3);
  EXPECT_EQ(verdict.outputs[0].max_ulp, 0);
}

TEST_F(Judging, OneUlpFailsAndSuggestsTheToleranceThatPasses) {
  const Buffer off = floats({1 + 0x1p-23, 0.001, 3});
  EXPECT_EQ(judge(off).reason,
            "out[0] is 1.0000001, not 1 (1 ulp off); if that is close enough, write "
            "\"tolerance\": {\"ulp\": 1}");
  test_case.buffers[0].rule.tolerance = {Tolerance::Kind::ulp, 1};
  EXPECT_EQ(judge(off).status, Status::pass);
  EXPECT_EQ(judge(off).outputs[0].max_ulp, 1);
}

TEST_F(Judging, CancellationSuggestsAnAbsoluteToleranceAndAWrongValueNone) {
  EXPECT_EQ(judge(floats({1, 0.001002, 3})).outputs[0].suggestion, R"({"abs": 2.1e-06})");
  EXPECT_EQ(judge(floats({1.5, 0.001, 30})).reason, "out[2] is 30, not 3; 2 elements are wrong");
}

TEST_F(Judging, ASuggestionNeverEmptiesTheCheckOfSmallElements) {
  expectation.buffers[0].values = floats({0x1p-56, 1, 0x1p56});
  const auto suggestion = [&](const Buffer& out) { return judge(out).outputs[0].suggestion; };
  EXPECT_EQ(suggestion(floats({0x1p-56, 1, 0x1.000038p56})), R"({"ulp": 28})");
  // An absolute bound that covered this would take any value for the first element.
  EXPECT_EQ(suggestion(floats({0x1p-40, 1, 0x1.000038p56})), "");
  expectation.buffers[0].values = floats({0x1p-149, 0x1p-148, 0x1p-147});
  EXPECT_EQ(suggestion(floats({0, 0, 0})), "");
}

TEST_F(Judging, TheWorstIsAMismatchEvenIfAnAcceptedElementIsMoreUlpsOff) {
  test_case.buffers[0].rule.tolerance = {Tolerance::Kind::absolute_relative, 0, 0.01};
  const Output output = judge(floats({1, 0.002, 3.1})).outputs.at(0);
  EXPECT_EQ(output.mismatches, 1);
  EXPECT_EQ(output.worst->index, 2);
}

TEST_F(Judging, AnUnwrittenOutputIsNamedAsSuch) {
  EXPECT_THAT(judge(inputs[0]).reason, HasSubstr("was never written, and should be 3"));
}

TEST_F(Judging, PoisonIsNeverARightAnswer) {
  test_case.buffers[0].rule.tolerance = {Tolerance::Kind::absolute_relative, 0, 1e30};
  ASSERT_EQ(judge(inputs[0]).status, Status::pass);
  make_poison_wrong(test_case, expectation, inputs);
  EXPECT_EQ(judge(inputs[0]).outputs.at(0).mismatches, 3);
}

TEST_F(Judging, AClobberedInputFails) {
  x.set(1, 0);
  EXPECT_EQ(judge(right).reason, "x[1] is no output, but was changed from 2 to 0");
}

TEST_F(Judging, WhatNeitherSideWritesIsNotChecked) {
  right.set(1, inputs[0][1]);
  expectation.buffers[0] = {right, true, {false, true, false}};
  EXPECT_EQ(judge(right).outputs.at(0).checked, 2);
  EXPECT_EQ(judge(floats({1, 2, 3})).status, Status::fail);
  expectation.buffers[0] = {inputs[0], true, {true, true, true}};
  EXPECT_EQ(judge(inputs[0]).status, Status::error);
}

TEST_F(Judging, DigestsTellBitsButNotNansApart) {
  const auto digest_with = [&](Bits bits) {
    right.set(0, bits);
    return judge(right).outputs.at(0).digest;
  };
  EXPECT_EQ(digest_with(0x7fc00000), digest_with(0xffffffff));
  EXPECT_NE(digest_with(0), digest_with(0x80000000));
}

TEST_F(Judging, ContractionDoesNotWidenAStatedTolerance) {
  EXPECT_TRUE(may_be_contraction(floats({1, 0.0010002, 3})));
  test_case.buffers[0].rule.tolerance = {Tolerance::Kind::ulp, 1};
  EXPECT_FALSE(may_be_contraction(floats({1, 0.0010002, 3})));
}

TEST_F(Judging, AnUnspecifiedOperationLeavesAMismatchOpen) {
  execution.unspecified = "a division by zero";
  EXPECT_EQ(judge(right).status, Status::pass);
  EXPECT_EQ(judge(x).status, Status::inconclusive);
}

TEST_F(Judging, TheKernelMustEndAsTheHostBuildDoes) {
  expectation = {.fault = ErrorClass::assertion};
  EXPECT_EQ(judge(right).status, Status::fail);
  execution.failure = {.stage = Stage::execute, .error_class = ErrorClass::assertion};
  EXPECT_EQ(judge().status, Status::pass);
  execution.failure->error_class = ErrorClass::illegal_address;
  EXPECT_EQ(judge().status, Status::fail);
  expectation.fault = ErrorClass::illegal_address;
  EXPECT_EQ(judge().status, Status::error);
}

TEST(Verdict, AnExpectedErrorMustMatchInClassAndText) {
  const Failure failure{.code = 6, .message = "first", .further_messages = {"second one"}};
  const auto status = [&](const ExpectedError& expect) {
    return judge_failure({.expect = expect}, failure).status;
  };
  EXPECT_EQ(status({ErrorClass::compile}), Status::pass);
  EXPECT_EQ(status({ErrorClass::compile, "sec.nd"}), Status::pass);
  EXPECT_EQ(status({ErrorClass::compile, "third"}), Status::fail);
  EXPECT_EQ(status({ErrorClass::load}), Status::fail);
  EXPECT_TRUE(judge_failure({.expect = ExpectedError{}}, failure).error);
  EXPECT_EQ(judge_compiled({.expect = ExpectedError{}}).reason,
            "expected error 'compile', but there was none");
}

TEST(Verdict, NoCrashOrMissingArchPassesForAnExpectedError) {
  using enum Failure::Kind;
  const Case any_error{.expect = ExpectedError{}};
  EXPECT_EQ(judge_failure(any_error, {.kind = crash}).status, Status::crash);
  EXPECT_EQ(judge_failure(any_error, {.kind = timeout}).status, Status::timeout);
  const Failure no_arch{.kind = not_applicable, .code = 5, .further_messages = {"bad --gpu-arch"}};
  EXPECT_EQ(judge_failure(any_error, no_arch).status, Status::skip);
  EXPECT_FALSE(judge_failure(any_error, no_arch).verified);
  EXPECT_EQ(judge_failure({.expect = ExpectedError{.message = "gpu-arch"}}, no_arch).status,
            Status::pass);
}

}  // namespace
}  // namespace kerndiff
