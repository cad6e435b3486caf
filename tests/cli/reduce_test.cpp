// `kerndiff reduce`, on small cases. ci/check-reduce has the large ones.

#include <csignal>

#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

class Reducing : public Program {
 protected:
  Path out() const { return folder() / "out dir; $(x)"; }

  Command reduction(Words arguments) const {
    for (const auto& [flag, value] :
         {std::pair{"--toolkit", "13.0.88"}, {"--driver", "emulator"}, {"--control", "13.1.80"}}) {
      if (std::ranges::count(arguments, flag) == 0) {
        arguments.insert(arguments.end(), {flag, value});
      }
    }
    arguments.insert(arguments.begin(), {"reduce", "--out", out(), "-j", "2"});
    return command(arguments);
  }

  Outcome reduce(const Words& arguments) const { return run_program(reduction(arguments)); }

  Json manifest() const { return Json::parse(read_file(out() / "reduced.json")); }

  /// faults/memcpy_tail_lost with a header, stated values, and more of everything than it needs.
  std::string padded_case() {
    write("case/parts/size.h", "#pragma once\n#define SIZE 8\n");
    return write_case(R"(#include <size.h>
        extern "C" __global__ void k(int* marks, char* out, char* in) {
          marks[threadIdx.x] = 7;
          if (threadIdx.x > 0) return;
          char buf[8], zeros[8];
          memcpy(buf, in, SIZE);
          memset(zeros, 0, 8);
          memcpy(buf, zeros, 2);
          memcpy(out, buf, 8);
        })",
                      R"("options": ["-Iparts", "-DUNUSED"], "launch": {"grid": 1, "block": 2},
        "args": [{"name": "marks", "type": "i32", "expected": [7, 7]},
                 {"name": "out", "type": "i8", "expected": [0, 0, 11, 12, 13, 14, 15, 16]},
                 {"name": "in", "type": "i8", "count": 50, "input": {"iota": [9, 1]}}])");
  }

  void expect_clean_stop(int signal) {
    Command whole = reduction({padded_case()});
    const std::string mark = "KERNDIFF_TEST_MARK=" + folder().string();
    whole.environment = {mark};
    Child reducer(whole);
    const auto has_shrunk = [&] {
      return exists(out() / "k.cu") && read_file(out() / "k.cu").find("= 7") == std::string::npos;
    };
    // On a busy machine the first gain can take longer than one wait.
    for (int waits = 1; !eventually(has_shrunk); ++waits) {
      ASSERT_LT(waits, 8);
    }
    kill(reducer.id(), signal);
    EXPECT_TRUE(eventually([&] { return processes_with(mark).empty(); }));
    EXPECT_EQ(reducer.finish({}).ending.code, signal);
    EXPECT_THAT(run({out() / "reduced.json"}).reason(), HasSubstr("never written"));
  }
};

TEST_F(Reducing, WrongValuesShrinkInSourceInputsLaunchAndOptions) {
  const std::string original = padded_case();
  const std::string before = read_file(folder() / "case/k.cu") + read_file(original);
  const Outcome outcome = reduce({original});
  ASSERT_EQ(outcome.ending.code, 0) << outcome.err;
  EXPECT_EQ(read_file(folder() / "case/k.cu") + read_file(original), before);
  std::filesystem::remove_all(folder() / "case");

  EXPECT_THAT(read_file(out() / "k.cu"), AllOf(Not(HasSubstr("marks")), Not(HasSubstr("#"))));
  const Json reduced = manifest();
  EXPECT_FALSE(reduced.contains("options") || reduced.contains("include"));
  EXPECT_EQ(reduced["launch"]["block"], Json::array({1}));
  EXPECT_LE(reduced["args"].size(), 2);
  EXPECT_LE(reduced["args"].back().value("input", Json::array()).size(), 8);
  EXPECT_THAT(run({out()}).reason(), HasSubstr("never written"));
  EXPECT_EQ(run({out(), "--toolkit", "13.1.80"}).status, 0);
  // Only a kernel that has got through every sanitizer is blamed without a doubt.
  EXPECT_THAT(read_file(out() / "report.md"), HasSubstr("NVVM is at fault"));
}

TEST_F(Reducing, AnErrorKeepsItsMessageAndGainsNoOther) {
  const Outcome outcome = reduce({write_case(R"(__device__ int twice(int x) { return 2 * x; }
      __global__ void k(int* out) {
        out[1] = twice(out[2]);
        *out = sizeof(cudaDeviceProp::clockRate);
      })",
                                             R"("archs": ["sm_80"])"),
                                  "--control", "12.9.86"});
  ASSERT_EQ(outcome.ending.code, 0) << outcome.err;
  EXPECT_THAT(read_file(out() / "k.cu"), Not(HasSubstr("twice")));
  EXPECT_THAT(run({out()}).reason(), HasSubstr("no member \"clockRate\""));
  EXPECT_EQ(run({out(), "--toolkit", "12.9.86"}).status, 0);
}

TEST_F(Reducing, ASpentBudgetStillGivesAReport) {
  const Outcome outcome = reduce({"faults/cluster_pointer_segv", "--toolkit", "13.1.80",
                                  "--control", "13.0.88", "--budget", "0"});
  EXPECT_THAT(outcome.out, HasSubstr("the budget ran out")) << outcome.err;
  EXPECT_TRUE(exists(out() / "standalone.cpp"));
  EXPECT_EQ(run({out(), "--toolkit", "13.1.80"}).result()["status"], "crash");
}

TEST_F(Reducing, WithoutAHostBuildTheSourceStays) {
  const std::string source = R"(__global__ void k(int* out, int x) {
      asm("mul.hi.s32 %0, %1, %1;" : "=r"(*out) : "r"(x)); })";
  const Outcome outcome =
      reduce({write_case(source, R"("options": ["-DUNUSED"], "launch": {"grid": 1, "block": 1},
                  "args": [{"name": "out", "type": "i32", "expected": [0]},
                           {"name": "x", "type": "i32", "value": -1}])"),
              "--driver", installed_path("tests/libskewed_gpu.so")});
  EXPECT_THAT(outcome.out, AllOf(HasSubstr("stay as they are"), HasSubstr("the emulator")))
      << outcome.err;
  EXPECT_EQ(read_file(out() / "k.cu"), source);
  EXPECT_FALSE(manifest().contains("options"));
}

TEST_F(Reducing, NvvmIrShrinksAgainstItsUnoptimisedBuild) {
  // faults/dp2a_negated_sum, with a branch, a variable and a parameter that it does not need.
  write("case/k.ll",
        R"(target datalayout = "e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-)"
        R"(i128:128:128-f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64"
target triple = "nvptx64-nvidia-cuda"
define void @k(i32* %out, i32 %count, i16 %a, i16 %b) {
entry:
  %kept = alloca i32*
  store i32* %out, i32** %kept
  %is_empty = icmp eq i32 %count, 0
  br i1 %is_empty, label %end, label %work
work:
  %wide_a = zext i16 %a to i32
  %wide_b = zext i16 %b to i32
  %first = mul i32 %wide_a, 180
  %second = mul i32 %wide_b, 59
  %part = add i32 1, %first
  %sum = add i32 %part, %second
  %result = sub i32 0, %sum
  %place = load i32*, i32** %kept
  store i32 %result, i32* %place
  br label %end
end:
  ret void
}
!nvvm.annotations = !{!0}
!0 = !{void (i32*, i32, i16, i16)* @k, !"kernel", i32 1}
!nvvmir.version = !{!1}
!1 = !{i32 2, i32 0}
)");
  const Path path = write("case/k.json", R"({"source": "k.ll", "launch": {"grid": 1, "block": 1},
      "args": [{"name": "out", "type": "i32", "count": 1},
               {"name": "count", "type": "i32", "value": 1},
               {"name": "a", "type": "u16", "value": 5}, {"name": "b", "type": "u16", "value": 7}]})");
  const Outcome outcome = reduce({path, "--toolkit", "12.8.93", "--control", "12.9.41"});
  ASSERT_THAT(outcome.out, HasSubstr("no sanitizer can check NVVM IR")) << outcome.err;
  EXPECT_THAT(read_file(out() / "k.ll"),
              AllOf(Not(HasSubstr("alloca")), Not(HasSubstr("br ")), Not(HasSubstr("%count"))));
  EXPECT_THAT(read_file(out() / "report.md"), HasSubstr("is -1312, not -1314"));
}

TEST_F(Reducing, AnInterruptKeepsTheBestSoFar) {
  expect_clean_stop(SIGINT);
}

TEST_F(Reducing, AKillKeepsTheBestSoFarAndLeavesNoProcess) {
  expect_clean_stop(SIGKILL);
}

TEST_F(Reducing, WhatCannotBeReducedGetsAClearMessageAndNoFolder) {
  EXPECT_THAT(reduce({"faults/memcpy_tail_lost", "--toolkit", "13.1.80"}).err,
              HasSubstr("does not fail on 13.1.80 (sm_80, ptx, emulator)"));
  EXPECT_THAT(reduce({write_case("__global__ void k(int* out) { *out += 1; }",
                                 R"("launch": {"grid": 1, "block": 8},
                                    "args": [{"name": "out", "type": "i32", "input": [0]}])")})
                  .err,
              HasSubstr("nothing to reduce: its status is error; the kernel is at fault"));
  EXPECT_THAT(
      reduce({write_case("__global__ void k() {}", R"("expect": {"error": "compile"})")}).err,
      HasSubstr("any kernel would do"));
  Command without_cvise = reduction({"faults/memcpy_tail_lost"});
  without_cvise.environment = {"PATH=" + folder().string()};
  EXPECT_THAT(run_program(without_cvise).err, HasSubstr("reduce needs C-Vise"));
  EXPECT_FALSE(exists(out()));

  write_file(out() / "notes.txt", "mine");
  const Outcome refused = reduce({"faults/memcpy_tail_lost"});
  EXPECT_EQ(refused.ending.code, 2);
  EXPECT_THAT(refused.err, HasSubstr("is not an empty folder"));
}

TEST_F(Reducing, AMathFunctionKeepsItsBoundAsItsTolerance) {
  const Outcome outcome = reduce({"math/f32/ynf", "--control", "none", "--budget", "1"});
  ASSERT_TRUE(outcome.ending.succeeded()) << outcome.err;
  EXPECT_EQ(manifest()["args"][0]["tolerance"], (Json{{"abs", 2.2e-6}, {"rel", 0}}));
}

}  // namespace
}  // namespace kerndiff
