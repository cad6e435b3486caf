#include <fmt/core.h>

#include <set>

#include "harness/support/process.hpp"
#include "tests/helpers/helpers.hpp"
#include "tests/mutation/score.hpp"

namespace kerndiff::mutation {
namespace {

std::vector<std::size_t> lines_drawn(const Sample& sample, const std::string& case_name) {
  std::string ptx;
  for (int line = 0; line < 20; ++line) {
    ptx += line == 6 ? "st.u32 [a], b;\n" : "not.b32 a, b;\n";
  }
  std::vector<std::size_t> lines;
  for (const Mutation& mutation : drawn(mutations_of(ptx), sample, case_name)) {
    lines.push_back(mutation.line);
  }
  return lines;
}

TEST(Drawing, TheSeedAndTheCaseDecideTheOrderOfAllMutations) {
  const std::vector<std::size_t> lines = lines_drawn({.seed = 1}, "a");
  EXPECT_EQ(std::set(lines.begin(), lines.end()).size(), 20);
  EXPECT_EQ(lines_drawn({.seed = 1}, "a"), lines);
  EXPECT_NE(lines_drawn({.seed = 2}, "a"), lines);
  EXPECT_NE(lines_drawn({.seed = 1}, "b"), lines);
  EXPECT_THAT(lines_drawn({.kind = Kind::store}, "a"), ElementsAre(7));
}

TEST(Scoring, OnlyWhatBlamesTheCodeIsCaught) {
  CaseOutcome outcome{"group/case", "sm_80"};
  for (const Status status : {Status::fail, Status::timeout, Status::crash, Status::pass,
                              Status::inconclusive, Status::error}) {
    outcome.mutants.push_back({{Kind::store, 0, 12, "st.u32 \t[a], b;"}, status});
  }
  const std::string text = describe(std::vector{outcome, {.left_out = "it launches nothing"}});
  EXPECT_THAT(text, HasSubstr("Caught 3 of 6 mutants in 1 case: 50.0%"));
  EXPECT_THAT(text,
              HasSubstr("error group/case (sm_80) line 12, store: st.u32 [a], b; -> dropped"));
  EXPECT_THAT(text, HasSubstr("group                6       3   50.0%"));
  EXPECT_THAT(text, HasSubstr("Left out: 1 case, as it launches nothing"));
  EXPECT_THAT(text, Not(HasSubstr("timeout group")));
}

class Program : public InFolder {
 protected:
  /// Tries every mutant of a kernel of one thread.
  Outcome mutate(const std::string& body, const std::string& arguments,
                 const std::string& flag = "--at-least=100") const {
    write("k.cu", "__global__ void k" + body);
    const Path manifest = write("k.json", R"({"source": "k.cu", "launch": {"grid": [1],
                                              "block": [1]}, "args": )" +
                                              arguments + "}");
    return run_program({{MUTANTS, manifest, "--toolkit", "13.0.88", "--per-case", "99", flag}});
  }
};

TEST_F(Program, BetterInputsCatchASurvivor) {
  const std::string halve = "(int* out, int x) { *out = x >> 1; }";
  const Outcome weak = mutate(halve, R"([{"name": "out", "type": "i32", "expected": [3]},
                                           {"name": "x", "type": "i32", "value": 6}])");
  EXPECT_FALSE(weak.ending.succeeded());
  EXPECT_THAT(weak.out, AllOf(HasSubstr("signedness: shr.s32"), HasSubstr("Caught 3 of 4 ")));

  const Outcome strong = mutate(halve, R"([{"name": "out", "type": "i32", "expected": [-3]},
                                             {"name": "x", "type": "i32", "value": -6}])");
  EXPECT_TRUE(strong.ending.succeeded()) << strong.err;
  EXPECT_THAT(strong.out, HasSubstr("Caught 4 of 4 "));
}

TEST_F(Program, AnotherCaseWithTheSamePtxCatchesASurvivor) {
  write("k.cu", "__global__ void k(int* out, int x) { *out = x >> 1; }");
  for (const int half : {3, -3}) {
    write(fmt::format("half{}.json", half),
          fmt::format(R"({{"source": "k.cu", "launch": {{"grid": 1, "block": 1}}, "args": [
                          {{"name": "out", "type": "i32", "expected": [{}]}},
                          {{"name": "x", "type": "i32", "value": {}}}]}})",
                      half, 2 * half));
  }
  EXPECT_THAT(run_program({{MUTANTS, folder(), "--toolkit", "13.0.88", "--kind=signedness"}}).out,
              HasSubstr("Caught 2 of 2 mutants in 2 cases"));
}

TEST_F(Program, ASecondBuildDoesNotExcuseAWrongRounding) {
  const Outcome ran = mutate("(float* out, float x) { *out = 1 / x + 0.0f; }",
                             R"([{"name": "out", "type": "f32", "expected": [0.33333334]},
                                   {"name": "x", "type": "f32", "value": 3}])",
                             "--kind=rounding");
  EXPECT_THAT(ran.out, HasSubstr("Caught 1 of 2 "));
}

TEST_F(Program, AMutantThatDoesNotAssembleIsNotCounted) {
  const Outcome ran =
      mutate(R"((int* out) { asm volatile("bar.sync 0, 32;"); *out = 7; })",
             R"([{"name": "out", "type": "i32", "expected": [7]}])", "--kind=constant");
  EXPECT_THAT(ran.out, AllOf(HasSubstr("1 mutant that ptxas refused"), HasSubstr(" of 1 mutant ")));
}

TEST_F(Program, RecursionThatOnlyTheOptimisedCodeMakesEndlessIsCaught) {
  const Outcome ran = run_program({{MUTANTS, "control/recursion", "steps/aliased", "--toolkit",
                                    "13.0.88", "--per-case=25", "--kind=operator"}});
  EXPECT_THAT(ran.out, AllOf(HasSubstr(" in 2 cases"), Not(HasSubstr("error")))) << ran.err;
}

TEST_F(Program, ACaseThatFailsAsItIsCatchesNothing) {
  const Outcome ran =
      mutate("(int* out) { *out = 7; }", R"([{"name": "out", "type": "i32", "expected": [8]}])");
  EXPECT_THAT(ran.err, HasSubstr("k has none as its own result is fail"));
  EXPECT_THAT(ran.out, IsEmpty());
}

}  // namespace
}  // namespace kerndiff::mutation
