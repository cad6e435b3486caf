#include <fmt/core.h>

#include <set>

#include "harness/case/suite.hpp"
#include "tests/scaffold/new_fixture.hpp"

namespace kerndiff {
namespace {

class InputSets : public New {
 protected:
  InputSets() { has_all_inputs = true; }

  /// `body` runs once for each `i` below `n`.
  void draft(const std::string& parameters, const std::string& body, Words flags = {},
             const std::string& head = "") {
    flags.emplace_back("--force");
    call(write("k.cu", fmt::format("{}\n__global__ void k({}, int n) {{\n"
                                   "  int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                                   "  if (i < n) {{ {} }}\n}}\n",
                                   head, parameters, body)),
         flags);
    EXPECT_EQ(status, 0) << said;
  }

  /// Makes `made` the case with these inputs.
  void select(const std::string& inputs) {
    made = select_cases(std::array{manifest.string() + ":inputs=" + inputs}, {}).at(0);
  }

  Generator::Kind kind_of(std::string_view name) const {
    return std::get<Generator>(argument(name).input).kind;
  }

  /// Such as "k+inputs=edges sm_100".
  std::set<std::string> failures_with(const std::string& toolkit) {
    std::set<std::string> failures;
    const Run ran = run({manifest, "--toolkit", toolkit, "--retries", "0"});
    for (const Json& result : ran.file.at("results")) {
      if (result.at("status") != "pass" && result.at("status") != "skip") {
        failures.insert(result.at("case").get<std::string>() + ' ' +
                        result.at("arch").get<std::string>());
      }
    }
    return failures;
  }
};

TEST_F(InputSets, CodeBehindTwoConditionsGetsInputsThatReachIt) {
  draft("float* out, const float* in, int mode",
        "float x = in[i]; if (mode == 77) { x = x / in[0]; if (in[i] > 1000) x = sqrtf(x + 1e9f); "
        "} out[i] = x;",
        {"--inputs", "branches"});
  select("branches2");
  EXPECT_EQ(value("mode"), 77);
  const std::string text = read_file(source);
  write_file(source, "#ifdef KERNDIFF_HOST_BUILD\n" + text + "#else\n" +
                         replaced(text, "1e9f", "2e9f") + "#endif\n");
  EXPECT_THAT(failures_with("13.0.88"),
              ElementsAre("k+inputs=branches2 sm_100", "k+inputs=branches2 sm_80"));
}

TEST_F(InputSets, NoInputsReachCodeByBreakingTheKernelsPreconditions) {
  draft(
      "float* out, const float* in, int mode",
      "assert(mode != 41); out[i] = mode == 42 ? in[i + 9999999] : mode == 43 ? 1 / in[i] : in[i];"
      "if (mode == 44) out[0] = i;",
      {"--inputs", "branches"}, "#include <cassert>");
  select("branches1");
  EXPECT_EQ(value("mode"), 43);
  EXPECT_THAT(read_file(manifest), Not(HasSubstr("branches2")));
}

TEST_F(InputSets, WideIntegersOnTheNewerNvvmFindTheBugInMul24) {
  draft("long long* out, const int* w, const int* h", "out[i] = __mul24(w[i], h[i]);");
  EXPECT_THAT(progress, HasSubstr("k: trying the inputs 'wide'\n"));
  EXPECT_THAT(failures_with("12.6.85,13.1.80"),
              ElementsAre("k+inputs=edges sm_100", "k+inputs=wide sm_100"));
  EXPECT_EQ(run({manifest, "--arch", "sm_90"}).result().at("status"), "pass");
}

TEST_F(InputSets, EdgesFindALostSignOfZeroWithOrWithoutAHostBuild) {
  for (const char* head : {"", "#include <cuda/std/cassert>"}) {
    draft("float* out, const float* x", "out[i] = x[i] < 0.0f ? x[i] : 0.0f;",
          {"--inputs", "edges"}, head);
    EXPECT_THAT(said, HasSubstr("its result is 'fail' for the inputs 'edges'"));
    EXPECT_THAT(failures_with("12.6.85"), ElementsAre("k+inputs=edges sm_80"));
  }
}

TEST_F(InputSets, IntegersStopShortOfOverflowWithOrWithoutAHostBuild) {
  for (const char* head : {"", "#include <cuda/std/cassert>"}) {
    draft("long long* out, const int* a, const int* b", "out[i] = a[i] * b[i];",
          {"--inputs", "wide"}, head);
    select("wide");
    EXPECT_EQ(std::get<Generator>(argument("a").input).second, 32767);
    EXPECT_THAT(said, HasSubstr("It runs, and passes"));
  }
}

TEST_F(InputSets, WhatIsUndefinedAtTheEdgesGetsMilderOnes) {
  draft(
      "float* out, const float* table, const int* at, const float* cast, const int* magnitude, "
      "const float* sign",
      "out[i] = table[at[i]] + (int)cast[i] + abs(magnitude[i]) + copysignf(1, sign[i] + 3);",
      {"--inputs", "edges"});
  select("edges");
  EXPECT_EQ(kind_of("table"), Generator::Kind::edges);
  for (const char* name : {"at", "cast", "magnitude", "sign"}) {
    EXPECT_NE(kind_of(name), Generator::Kind::edges) << name;
  }
  EXPECT_THAT(said, HasSubstr("It runs, and passes"));
}

TEST_F(InputSets, NoLoopIsLeftEndless) {
  draft("int* out, const float* x",
        "int steps = 0; for (float v = x[i] * 99; v > 1; v /= 2) ++steps; out[i] = steps;",
        {"--inputs", "edges", "--timeout", "9"});
  select("edges");
  EXPECT_EQ(kind_of("x"), Generator::Kind::whole);
}

TEST_F(InputSets, WholeNumbersMakeASumExact) {
  draft("float* total, const float* x, const float* y", "atomicAdd(total, x[i] * y[i]);",
        {"--inputs", "whole"});
  manifest += ":inputs=whole";
  EXPECT_EQ(status_if_miscompiled("i < n", "i < n"), "pass");
  EXPECT_EQ(status_if_miscompiled("* y[i]", "* y[i] + (i == 7) / 64.f"), "fail");
}

TEST_F(InputSets, ASumThatOnlyWholeNumbersCanCheckGetsNoOthers) {
  draft("__half* total, const __half* x", "atomicAdd(total, x[i]);", {}, "#include <cuda_fp16.h>");
  EXPECT_EQ(kind_of("x"), Generator::Kind::whole);
  EXPECT_EQ(status_if_miscompiled("i < n", "i < n - 1"), "fail");
}

TEST_F(InputSets, ASoundKernelPassesWithAllAndTheUsersOwnValuesStay) {
  make("saxpy.cu", {"--arg", "a=5"});
  EXPECT_THAT(failures_with("13.3.33"), IsEmpty());
  select("whole");
  EXPECT_EQ(to_double(ScalarType::f32, value("a")), 5);
  EXPECT_TRUE(argument("y").rule.needs_equal_bits());
}

}  // namespace
}  // namespace kerndiff
