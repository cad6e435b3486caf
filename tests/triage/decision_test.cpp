#include "harness/triage/blame/decision.hpp"

#include <gtest/gtest.h>

namespace kerndiff {
namespace {

template <class Value>
std::function<Value()> giving(const Value& value) {
  return [value] { return value; };
}

/// It starts from a sound kernel with wrong values on the emulator, which nothing avoids, on a
/// machine without a GPU. An experiment that is not set throws if the tree asks for it.
class BlameDecision : public ::testing::Test {
 protected:
  using Finding = Check::Finding;

  BlameDecision() {
    test_case.program.sources.emplace_back().language = Language::cuda;
    test_case.steps.resize(1);
    find({"host build", Finding::clear});
    experiments.check_inline_ptx = giving(std::optional<Check>());
    experiments.find_fewest_options = giving(OptionRoles{});
    experiments.seek_workarounds = giving(std::vector<Attempt>{});
    experiments.judge_on_emulator = [this] { return verdict; };
  }

  /// "nvvm", or "probably nvvm".
  std::string answer() const {
    const Blame blame = decide_blame(test_case, route, verdict, experiments);
    const std::string_view side = blame.side == Culprit::nvvm    ? "nvvm"
                                  : blame.side == Culprit::ptxas ? "ptxas"
                                                                 : name_of(blame.side);
    return (blame.is_certain ? "" : "probably ") + std::string(side);
  }

  void find(const Check& check) { experiments.examine = giving(std::vector{check}); }

  void avoid_with(Attempt::Kind kind) {
    experiments.seek_workarounds = giving(std::vector{Attempt{kind, "", Attempt::Effect::avoids}});
  }

  void stop(Status status, Failure::Kind kind, Stage stage) {
    verdict = {.status = status, .error = Failure{.kind = kind, .stage = stage}};
    if (stage == Stage::compile) {
      experiments.examine = giving(std::vector<Check>{});
      experiments.compile_to_ptx = giving(verdict.error);
    }
  }

  const Verdict passing{.status = Status::pass, .verified = Verified::run};
  Case test_case;
  Route route = Route::ptx;
  Verdict verdict{.status = Status::fail,
                  .verified = Verified::run,
                  .outputs = {{.name = "out", .mismatches = 1}}};
  Experiments experiments;
};

TEST_F(BlameDecision, WrongValuesOfASoundKernelAreTheToolkits) {
  EXPECT_EQ(answer(), "nvvm");
  experiments.judge_on_gpu = giving(verdict);
  EXPECT_EQ(answer(), "nvvm");
  experiments.judge_on_gpu = giving(Verdict{.status = Status::fail, .error = Failure{}});
  EXPECT_EQ(answer(), "probably nvvm");
}

TEST_F(BlameDecision, ACheckThatWasNotDoneLeavesDoubt) {
  find({"MSan and UBSan", Finding::not_done});
  EXPECT_EQ(answer(), "probably nvvm");
}

TEST_F(BlameDecision, TheDeviceThatAloneDiffersIsBlamed) {
  experiments.judge_on_gpu = giving(passing);
  EXPECT_EQ(answer(), "probably emulator");
  experiments.judge_on_gpu = giving(verdict);
  experiments.judge_on_emulator = giving(passing);
  EXPECT_EQ(answer(), "ptxas");
  experiments.judge_on_emulator = giving(Verdict{Status::inconclusive});
  EXPECT_EQ(answer(), "undecided");
}

TEST_F(BlameDecision, AnEmulatorThatCrashesIsBlamed) {
  stop(Status::crash, Failure::Kind::crash, Stage::execute);
  EXPECT_EQ(answer(), "emulator");
}

TEST_F(BlameDecision, AnObjectionEndsItBeforeAnyWorkaroundIsSought) {
  experiments.seek_workarounds = nullptr;
  experiments.check_inline_ptx = giving(std::optional(Check{"inline PTX", Finding::objects}));
  EXPECT_EQ(answer(), "kernel");
  find({"g++ against clang", Finding::objects, "", Culprit::reference});
  EXPECT_EQ(answer(), "reference");
  find({"ASan and UBSan", Finding::objects});
  verdict = passing;
  EXPECT_EQ(answer(), "kernel");
}

TEST_F(BlameDecision, NoKernelExcusesADriverThatDiesWhileLoading) {
  find({"ASan and UBSan", Finding::objects});
  stop(Status::crash, Failure::Kind::crash, Stage::load);
  experiments.judge_on_gpu = giving(verdict);
  experiments.judge_on_emulator = giving(passing);
  EXPECT_EQ(answer(), "ptxas");
}

TEST_F(BlameDecision, AHangIsTheToolkitsOnlyIfSomethingAvoidsIt) {
  stop(Status::timeout, Failure::Kind::timeout, Stage::execute);
  EXPECT_EQ(answer(), "undecided");
  avoid_with(Attempt::Kind::option);
  EXPECT_EQ(answer(), "nvvm");
  find({.name = "host build", .finding = Finding::not_done, .has_timed_out = true});
  EXPECT_EQ(answer(), "probably kernel");
}

TEST_F(BlameDecision, ACrashIsPtxasIfThereWasPtx) {
  route = Route::cubin;
  stop(Status::crash, Failure::Kind::crash, Stage::compile);
  EXPECT_EQ(answer(), "nvvm");
  experiments.compile_to_ptx = giving(std::optional<Failure>());
  EXPECT_EQ(answer(), "ptxas");
}

TEST_F(BlameDecision, ARefusalIsTheKernelsUnlessSomethingCompilesIt) {
  stop(Status::fail, Failure::Kind::reported, Stage::compile);
  experiments.check_on_host = giving(Check{"host compiler", Finding::objects});
  EXPECT_EQ(answer(), "kernel");
  experiments.check_on_host = giving(Check{"host compiler", Finding::clear});
  EXPECT_EQ(answer(), "probably kernel");
  avoid_with(Attempt::Kind::release);
  EXPECT_EQ(answer(), "probably nvvm");
}

TEST_F(BlameDecision, AnErrorThatNoReleaseGivesIsAWrongExpectation) {
  test_case.expect.emplace();
  experiments.examine = nullptr;
  verdict = {.status = Status::fail, .verified = Verified::compile};
  EXPECT_EQ(answer(), "probably reference");
  avoid_with(Attempt::Kind::release);
  EXPECT_EQ(answer(), "probably nvvm");
}

TEST_F(BlameDecision, OnlyTheHostBuildSettlesADifferenceBetweenToolkits) {
  test_case.reference_toolkit = "12.9.86";
  experiments.judge_against_host = giving(verdict);
  EXPECT_EQ(answer(), "nvvm");
  Verdict against_host = passing;
  against_host.reference = Reference::host;
  experiments.judge_against_host = giving(against_host);
  EXPECT_EQ(answer(), "reference");
  against_host.reference = Reference::unoptimised;
  experiments.judge_against_host = giving(against_host);
  EXPECT_EQ(answer(), "undecided");
}

TEST_F(BlameDecision, ANearMissAtEveryOptimisationLevelLacksATolerance) {
  verdict.outputs[0].type = ScalarType::f32;
  verdict.outputs[0].max_ulp = 1;
  verdict.outputs[0].suggestion = R"("ulp": 1)";
  EXPECT_EQ(answer(), "probably reference");
  avoid_with(Attempt::Kind::option);
  EXPECT_EQ(answer(), "nvvm");
}

TEST_F(BlameDecision, WhatDoesNotFailIsNeverTheToolkits) {
  verdict = passing;
  EXPECT_EQ(answer(), "nobody");
  verdict = {Status::inconclusive};
  EXPECT_EQ(answer(), "undecided");
  verdict = {Status::error};
  EXPECT_EQ(answer(), "kernel");
  find({"host build", Finding::not_done});
  EXPECT_EQ(answer(), "reference");
}

}  // namespace
}  // namespace kerndiff
