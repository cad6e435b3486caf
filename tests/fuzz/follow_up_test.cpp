#include "harness/fuzz/follow_up.hpp"

#include <numeric>

#include "harness/case/manifest.hpp"
#include "harness/fuzz/writer.hpp"
#include "harness/results/known_file.hpp"
#include "reports/tools/blame.hpp"
#include "tests/fuzz/settings.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

Piece operation(const char* construct, const char* pattern, ValueType type, int input) {
  return {Piece::Kind::value,
          pattern,
          {input_value(ValueType::i32, input), input_value(ValueType::i32, input + 1)},
          construct,
          type};
}

Program writing(std::vector<Piece> values) {
  Program program;
  for (Piece& value : values) {
    const std::string place = "out[" + std::to_string(program.body.parts.size()) + "]";
    program.body.parts.push_back({Piece::Kind::statement, place + " = `0`;", {std::move(value)}});
  }
  return program;
}

Piece sound_value() {
  return operation("mulhi", "i32(__mulhi(`0`, `1`))", ValueType::i32, 0);
}

/// 13.1.80 gets it wrong for sm_100.
Piece widened_product(int input) {
  return operation("mul24", "i64(__mul24(`0`, `1`))", ValueType::i64, input);
}

class FollowingUp : public InFolder {
 protected:
  FuzzRecord follow(std::vector<Program> programs) {
    Screen screen(executor, 9);
    batch = {std::vector<std::uint64_t>(programs.size()), std::move(programs)};
    std::iota(batch.numbers.begin(), batch.numbers.end(), 100);
    batch.answers = screen.answers_of_host(batch.programs);
    for (const Setting& setting : environment.settings) {
      batch.symptoms.push_back(screen.symptoms(batch.programs, batch.answers, setting));
    }
    FuzzRecord record;
    follow_up_failures(screen, batch, environment, record);
    return record;
  }

  Executor executor;
  FuzzEnvironment environment{
      {emulated_setting("13.0.88", "sm_100"), emulated_setting("13.1.80", "sm_100")},
      {.emulator = open_driver("emulator")},
      folder(),
      format_plain_blame};
  ScreenedBatch batch;
};

TEST_F(FollowingUp, ProgramsWithOneRealFaultBecomeOneSmallCase) {
  const FuzzRecord record =
      follow({writing({sound_value()}), writing({sound_value(), widened_product(2), sound_value()}),
              writing({sound_value()}), writing({widened_product(4), sound_value()})});
  ASSERT_EQ(record.groups.size(), 1);
  const FailureGroup& group = record.groups[0];
  EXPECT_EQ(group.name, "101-values-mul24");
  EXPECT_EQ(group.count, 2);
  EXPECT_EQ(group.culprit, Culprit::nvvm);
  EXPECT_THAT(group.settings, ElementsAre("13.1.80 (sm_100, ptx, emulator)"));

  const Case written = read_case(manifest_of(folder(), group));
  EXPECT_THAT(written.source().text, AllOf(HasSubstr("__mul24"), Not(HasSubstr("__mulhi"))));
  EXPECT_EQ(executor.judge(written, environment.settings[0]).status, Status::pass);
  EXPECT_EQ(executor.judge(written, environment.settings[1]).status, Status::fail);
}

TEST_F(FollowingUp, AFindingThatWritesNothingPassesWhereItsBugIsGone) {
  const Program crashing{
      .body = {Piece::Kind::block,
               "",
               {{Piece::Kind::statement,
                 "#ifdef __CUDACC_VER_MAJOR__\n"
                 R"(if (zero) asm volatile("prefetch.local.L1 [%0];" :: "l"(5ull));)"
                 "\n#endif"}}}};
  const FuzzRecord record = follow({crashing});
  ASSERT_THAT(record.groups, Not(IsEmpty()));
  EXPECT_EQ(record.groups[0].culprit, Culprit::ptxas);
  const Case written = read_case(manifest_of(folder(), record.groups[0]));
  EXPECT_EQ(executor.judge(written, environment.settings[1].with_option("-G")).status,
            Status::pass);
}

TEST_F(FollowingUp, FindingsThatShareAConstructAreJoinedOnlyAsOneKnownBug) {
  const auto within = [](const char* construct) {
    return writing({{Piece::Kind::value,
                     "i64(__mul24(`0`, ints[1]))",
                     {{Piece::Kind::fixed, "ints[0]", {}, construct}},
                     "mul24",
                     ValueType::i64}});
  };
  EXPECT_EQ(follow({within("one"), within("other")}).groups.size(), 2);
  environment.known_bugs = read_known(built_in_known_failures());
  const FuzzRecord record = follow({within("one"), within("other")});
  ASSERT_EQ(record.groups.size(), 1);
  EXPECT_THAT(record.groups[0].known_bug, HasSubstr("mul24"));
  EXPECT_THAT(record.groups[0].constructs, ElementsAre("mul24"));
  EXPECT_EQ(record.groups[0].count, 2);
}

TEST_F(FollowingUp, AProgramWithUndefinedBehaviourIsRuledOut) {
  const FuzzRecord record =
      follow({writing({operation("shift", "u32(u32(`0`) << (`1` | 32))", ValueType::u32, 0)})});
  ASSERT_THAT(record.groups, Not(IsEmpty()));
  for (const FailureGroup& group : record.groups) {
    EXPECT_EQ(group.culprit, Culprit::kernel);
    EXPECT_FALSE(exists(folder() / group.name));
    EXPECT_THAT(read_file(folder() / "ruled-out" / (group.name + ".txt")), HasSubstr("shift"));
  }
}

TEST_F(FollowingUp, AProgramThatStopsTheCompileIsPickedOutOfItsBatch) {
  const Piece refused{Piece::Kind::value, "u32(sizeof(__builtin_ia32_rdtsc()))", {}, "odd-type"};
  const FuzzRecord record = follow(
      {writing({sound_value()}), writing({sound_value()}), writing({refused, sound_value()})});
  ASSERT_EQ(record.groups.size(), 1);
  EXPECT_EQ(record.groups[0].name, "102-compile-odd-type");
  EXPECT_EQ(record.groups[0].count, 1);
}

TEST_F(FollowingUp, AProgramThatTheHostCannotBuildIsUndecidedAlone) {
  const Piece unknown{Piece::Kind::value, "u32(no_such_name)"};
  EXPECT_THAT(follow({writing({unknown}), writing({sound_value()})}).groups, IsEmpty());
  EXPECT_THAT(batch.symptoms[0][0].doubt, HasSubstr("the host cannot build"));
  EXPECT_EQ(batch.symptoms[0][1].doubt, "");
}

}  // namespace
}  // namespace kerndiff
