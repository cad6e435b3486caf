// How a trial decides, with a fake device in the place of compilers and drivers.

#include "harness/execute/trial_run.hpp"

#include "harness/case/inputs.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

using Order = Emulation::Order;
using Bias = Emulation::Bias;

Buffer one_and(int steps_above_one) {
  Buffer buffer = Buffer::filled(ScalarType::f32, 2);
  buffer.set(0, from_double(ScalarType::f32, 1));
  buffer.set(1, buffer[0] + steps_above_one);
  return buffer;
}

/// A launch whose second element is so many steps from the right value.
Execution off_by(int steps, Execution rest = {}) {
  rest.buffers = {one_and(steps)};
  return rest;
}

Execution stopped(Stage stage, const std::string& message) {
  return {.failure = Failure{.stage = stage,
                             .error_class = ErrorClass::illegal_address,
                             .code = 700,
                             .message = message}};
}

/// What a trial asks a device for.
struct Ask : Emulation {
  Build build = Build::own;
  bool is_perturbed = false;
};

using Answer = std::optional<Execution>;

struct TrialRow {
  const char* name;
  std::function<Answer(const Ask&)> device;
  Status status;
  /// A part of the verdict's reason.
  const char* reason = "";
  /// In the manifest, and in the run's option set.
  std::vector<std::string> options;
  bool adds_fast_math = false;
  std::uint64_t ulp = 0;
  /// Of the host build.
  std::uint64_t barriers = 0;
  std::string undefined;
};

Verdict verdict_of(const TrialRow& row) {
  Case test_case{.program = {.options = row.options}, .buffers = {{"out", ScalarType::f32}}};
  test_case.buffers[0].count = 2;
  if (row.ulp > 0) {
    test_case.buffers[0].rule.tolerance = {Tolerance::Kind::ulp, row.ulp};
  }
  const std::vector<Buffer> inputs = make_inputs(test_case);
  const Expectation expectation{
      .buffers = {{one_and(0), true}}, .undefined = row.undefined, .barriers = row.barriers};
  const Execute execute = [&](const CodeVariant& variant, const Emulation& emulation) {
    return row.device({emulation, variant.build, variant.rewrite != nullptr});
  };
  return run_trial({test_case, inputs, expectation}, execute,
                   {.is_emulator = true,
                    .adds_fast_math = row.adds_fast_math,
                    .uncontracted_reference = [&] { return &expectation; }});
}

void check(const std::vector<TrialRow>& rows) {
  for (const TrialRow& row : rows) {
    const Verdict verdict = verdict_of(row);
    EXPECT_EQ(name_of(verdict.status), name_of(row.status)) << row.name << ": " << verdict.reason;
    EXPECT_THAT(verdict.reason, HasSubstr(row.reason)) << row.name;
  }
}

TEST(Trial, ACleanPassTakesOneLaunch) {
  int launches = 0;
  const auto device = [&](const Ask& ask) {
    ++launches;
    EXPECT_TRUE(ask.finds_hazards);
    return off_by(0);
  };
  check({{"right", device, Status::pass}});
  EXPECT_EQ(launches, 1);
}

TEST(Trial, AMismatchThatNothingExplainsFails) {
  const auto always = [](const Ask& /*ask*/) { return off_by(1); };
  const auto no_other_build = [](const Ask& ask) {
    return ask.build == Build::own ? Answer(off_by(1)) : std::nullopt;
  };
  const auto with_lines = [](const Ask& ask) {
    return stopped(Stage::execute, ask.build == Build::with_lines ? "k.cu:7: bad" : "bad");
  };
  check({{"wrong in every build", always, Status::fail, "out[1]"},
         {"no other build", no_other_build, Status::fail},
         {.name = "within its tolerance", .device = always, .status = Status::pass, .ulp = 1},
         {.name = "undefined on the host",
          .device = always,
          .status = Status::error,
          .reason = "the kernel is at fault: a shift",
          .undefined = "a shift"},
         {"a device fault gets its line", with_lines, Status::fail, "k.cu:7: bad"}});
}

/// Only the build with contraction is off, and rounding a product otherwise moves it by `reach`.
auto contracted(int error, int reach) {
  return [=](const Ask& ask) {
    return off_by(ask.build == Build::own ? error : ask.is_perturbed ? reach : 0);
  };
}

TEST(Trial, ContractionExcusesOnlyAsMuchAsItCanCause) {
  const auto unmeasured = [](const Ask& ask) {
    return ask.is_perturbed ? stopped(Stage::load, "bad") : contracted(1, 1)(ask);
  };
  check({{"within reach", contracted(3, 3), Status::pass, "matches with --fmad=false"},
         {"at twice the reach", contracted(6, 3), Status::pass},
         {"past twice the reach", contracted(7, 3), Status::fail, "cannot explain"},
         {"an element that no product moves", contracted(1, 0), Status::fail, "cannot explain"},
         {"the copies do not load", unmeasured, Status::inconclusive, "cannot be measured"},
         {.name = "a stated tolerance stands",
          .device = contracted(3, 3),
          .status = Status::fail,
          .ulp = 2}});
  EXPECT_EQ(verdict_of({"", contracted(1, 1)}).excuse, Excuse::contraction);
}

/// Only the builds with fast math are off, and its documented error moves them by `reach`.
auto approximated(int error, int reach, int when_precise = 0) {
  return [=](const Ask& ask) -> Answer {
    if (ask.build == Build::uncontracted) {
      return std::nullopt;
    }
    return off_by(ask.build == Build::precise ? when_precise
                  : ask.is_perturbed          ? error + reach
                                              : error);
  };
}

TEST(Trial, FastMathExcusesOnlyItsDocumentedError) {
  const std::vector<std::string> fast{"--use_fast_math"};
  check({{"within the error", approximated(4, 4), Status::pass, "without fast math", fast},
         {"past the error", approximated(5, 4), Status::fail, "cannot explain", fast},
         {"wrong without it too", approximated(4, 4, 1), Status::fail, "", fast},
         {"not asked for", approximated(4, 4), Status::fail},
         {"the manifest's tolerance allows for its own", approximated(4, 4), Status::fail, "", fast,
          false, 1},
         {"but not for a run's", approximated(4, 4), Status::pass, "", fast, true, 1}});
}

TEST(Trial, WhatAGpuMayLegallyGetRightIsInconclusive) {
  const auto right_if_high = [](const Ask& ask) {
    return off_by(ask.bias == Bias::high ? 0 : 1, {.approximated = true});
  };
  const auto right_if_fused = [](const Ask& ask) {
    return off_by(ask.fused ? 0 : 1, {.fusable = true});
  };
  const auto never_right = [](const Ask& ask) {
    return off_by(ask.bias == Bias::high ? 8 : 9, {.approximated = true});
  };
  check({{"an approximation", right_if_high, Status::inconclusive, "only a GPU can tell"},
         {"fusing", right_if_fused, Status::inconclusive, "only a GPU can tell"},
         {"wrong at both limits", never_right, Status::fail}});
}

TEST(Trial, AnUnspecifiedResultExcusesOnlyWhatDependsOnIt) {
  const Execution divides{.unspecified = "a division by zero"};
  const auto depends = [&](const Ask& ask) { return off_by(1 + ask.open, divides); };
  const auto does_not = [&](const Ask& /*ask*/) { return off_by(1, divides); };
  const auto optimised_only = [&](const Ask& ask) {
    return ask.build == Build::debug ? off_by(0) : depends(ask);
  };
  check({{"the element depends on it", depends, Status::inconclusive, "a division by zero"},
         {"the element does not", does_not, Status::fail},
         {"the source lacks it", optimised_only, Status::fail, "only the optimised code"}});
}

TEST(Trial, TheDebugBuildSaysWhoseRaceItIs) {
  const Execution racy{.hazard = "a race"};
  const auto in_both = [&](const Ask& /*ask*/) { return off_by(0, racy); };
  const auto no_debug = [&](const Ask& ask) {
    return ask.build == Build::own ? Answer(off_by(0, racy)) : std::nullopt;
  };
  const auto harmless = [&](const Ask& ask) {
    return ask.build == Build::debug ? off_by(0) : off_by(0, racy);
  };
  const auto out_of_step = [&](const Ask& ask) {
    return ask.build == Build::debug ? off_by(0) : off_by(ask.order == Order::downward, racy);
  };
  const auto lost_barrier = [&](const Ask& ask) {
    return off_by(ask.order == Order::upward, racy);
  };
  check({{"in both builds", in_both, Status::error, "the kernel is at fault: a race"},
         {"no debug build", no_debug, Status::inconclusive, "a race"},
         {"the optimiser's, and harmless", harmless, Status::pass},
         {"the optimiser's, in one order", out_of_step, Status::fail, "highest thread ran first"},
         {"the same race on the host", lost_barrier, Status::error},
         {.name = "a barrier is lost from both builds",
          .device = lost_barrier,
          .status = Status::fail,
          .reason = "the host build passes 1 barrier",
          .barriers = 1}});
}

}  // namespace
}  // namespace kerndiff
