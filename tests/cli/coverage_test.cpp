// How much of a kernel ran, as results and reports give it.

#include <fmt/core.h>

#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

constexpr const char* two_modes = R"(__device__ __noinline__ unsigned mixed(unsigned x) {
  for (int turn = 0; turn < 12; ++turn) x = x * x ^ x >> 3;
  return x;
}
extern "C" __global__ void other(unsigned* out) { *out = mixed(*out) / *out; }
extern "C" __global__ void k(unsigned* out, int mode) {
  unsigned x = threadIdx.x;
  if (mode == 77) {
    x = mixed(x);
  }
  out[threadIdx.x] = x;
}
)";

class Covering : public Program {
 protected:
  Run run_in_mode(int mode, Words flags = {}) {
    flags.push_back(
        write_case(two_modes, fmt::format(R"("kernel": "k", "launch": {{"grid": [1], "block": [4]}},
        "args": [{{"name": "out", "type": "u32", "count": 4}},
                 {{"name": "mode", "type": "i32", "value": {}}}])",
                                          mode)));
    std::ranges::rotate(flags, flags.end() - 1);
    return run(flags);
  }
};

TEST_F(Covering, APassThatRanLittleNamesTheLinesThatNeverRan) {
  const Run ran = run_in_mode(0);
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  EXPECT_EQ(ran.result().at("coverage").at("lines_never_run"),
            Json::parse(R"({"k.cu": [1, 2, 3, 9]})"));
  EXPECT_THAT(ran.out,
              AllOf(HasSubstr("Passes with low coverage"), HasSubstr("never ran: k.cu:1-3, 9")));
}

TEST_F(Covering, WhatTheKernelCallsCountsAndOtherKernelsDoNot) {
  const Run whole = run_in_mode(77);
  const Json& coverage = whole.result().at("coverage");
  EXPECT_EQ(coverage.at("executed"), coverage.at("instructions"));
  EXPECT_FALSE(coverage.contains("lines_never_run"));
  EXPECT_THAT(whole.out, Not(HasSubstr("coverage")));
  EXPECT_EQ(run_in_mode(0).result().at("coverage").at("instructions"), coverage.at("instructions"));
}

TEST_F(Covering, InstructionsAreCountedExactlyOverAllSteps) {
  write("k.ptx", R"(.version 7.0
.target sm_75
.address_size 64
.visible .entry k(.param .u64 out, .param .u32 mode) {
  .reg .b64 %out; .reg .b32 %mode; .reg .pred %is_first;
  ld.param.u64 %out, [out];
  ld.param.u32 %mode, [mode];
  setp.eq.u32 %is_first, %mode, 1;
  @%is_first st.global.u32 [%out], 5;
  @!%is_first st.global.u32 [%out], 5;
  ret;
})");
  const auto coverage_of = [&](int second_mode) {
    const auto step = [](int mode) {
      return fmt::format(R"({{"kernel": "k", "launch": {{"grid": [1], "block": [1]}},
                             "args": ["out", {{"type": "u32", "value": {}}}]}})",
                         mode);
    };
    const Path manifest = write("k.json", fmt::format(R"({{"source": "k.ptx", "steps": [{}, {}],
        "buffers": [{{"name": "out", "type": "u32", "expected": [5]}}]}})",
                                                      step(1), step(second_mode)));
    return run({manifest}).result().at("coverage");
  };
  EXPECT_EQ(coverage_of(1), Json::parse(R"({"instructions": 6, "executed": 5})"));
  EXPECT_EQ(coverage_of(2), Json::parse(R"({"instructions": 6, "executed": 6})"));
}

TEST_F(Covering, AGpuHasNone) {
  const Run ran = run_in_mode(0, {"--driver", installed_path("tests/libmock_gpu.so")});
  EXPECT_EQ(ran.result().at("status"), "pass") << ran.out;
  EXPECT_TRUE(ran.result().value("coverage", Json()).is_null());
}

}  // namespace
}  // namespace kerndiff
