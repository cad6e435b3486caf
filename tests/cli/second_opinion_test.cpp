// What the emulator knows beyond a GPU, and what it admits that it does not know.

#include <fmt/core.h>

#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

class SecondOpinion : public Program {
 protected:
  /// 2^x, which is one approximate instruction, against these values.
  Run run_exp2(const std::string& expected) {
    return run_kernel("float* out, float* x", "out[i] = exp2f(x[i]);",
                      R"({"name": "out", "type": "f32", "expected": [)" + expected + R"(]},
                         {"name": "x", "type": "f32", "input": [0.5, 1.5, 2.5, 3.5]})");
  }

  Run run_block(const std::string& body) {
    return run({write_case(
        "__global__ void k(int* out) {\n  __shared__ int s[64];\n  int i = threadIdx.x;\n" + body +
            "}",
        R"("launch": {"grid": 1, "block": 64}, "args": [{"name": "out", "type": "i32", "count": 64}])")});
  }
};

TEST_F(SecondOpinion, AnApproximatePassIsMarked) {
  const Run ran = run_exp2(R"("0x3fb504f3", "0x403504f3", "0x40b504f3", "0x413504f3")");
  EXPECT_EQ(ran.result()["status"], "pass");
  EXPECT_EQ(ran.result()["approximated"], true);
}

TEST_F(SecondOpinion, MissesWithinTheUnitsLimitAreInconclusiveWhicheverWayEachGoes) {
  const Run ran = run_exp2(R"("0x3fb504f5", "0x403504f1", "0x40b504f3", "0x413504f3")");
  EXPECT_EQ(ran.result()["status"], "inconclusive");
  EXPECT_THAT(ran.reason(), HasSubstr("approximate instruction"));
}

TEST_F(SecondOpinion, OneMissBeyondThatLimitFails) {
  const Run ran = run_exp2(R"("0x3fb504f5", "0x403504f1", "0x40b504f3", "0x413504f6")");
  EXPECT_EQ(ran.result()["status"], "fail");
}

TEST_F(SecondOpinion, OnlyAProductThatPtxasMayFuseIsInDoubt) {
  const auto status = [&](const std::string& rounding, const std::string& expected) {
    write("k.ptx", fmt::format(R"(.version 7.0
        .target sm_80
        .address_size 64
        .entry k(.param .u64 out, .param .f32 x) {{
          .reg .u64 %out; .reg .f32 %x, %square;
          ld.param.u64 %out, [out]; ld.param.f32 %x, [x];
          mul{0}.f32 %square, %x, %x; sub{0}.f32 %x, %square, 0f3f800000;
          st.f32 [%out], %x;
        }})",
                               rounding));
    return run({write("k.json", R"({"source": "k.ptx", "launch": {"grid": 1, "block": 1}, "args": [
                   {"name": "out", "type": "f32", "expected": [")" +
                                    expected + R"("]},
                   {"name": "x", "type": "f32", "value": "0x1.001p0"}]})")})
        .result()["status"];
  };
  EXPECT_EQ(status("", "0x1p-11"), "pass");
  EXPECT_EQ(status("", "0x1.0008p-11"), "inconclusive");
  EXPECT_EQ(status(".rn", "0x1.0008p-11"), "fail");
  EXPECT_EQ(status("", "0x1.0010p-11"), "fail");
}

TEST_F(SecondOpinion, AHazardInTheSourceIsTheKernelsFault) {
  const std::vector<std::pair<std::string, std::string>> rows{
      {"s[i] = 1; __syncthreads(); s[i] = i;\n out[i] = s[63 - i];", "race"},
      {"if (i < 60) s[i] = i; __syncthreads();\n out[i] = s[63 - i];", "before any write"},
      {"if (i < 32) { out[i] = 1; __syncthreads(); }\n else { __syncthreads(); out[i] = 2; }",
       "barrier"}};
  for (const auto& [body, kind] : rows) {
    const Run ran = run_block(body);
    EXPECT_EQ(ran.result()["status"], "error") << body;
    EXPECT_THAT(ran.reason(),
                AllOf(StartsWith("the kernel is at fault"), HasSubstr(kind), HasSubstr("k.cu:")));
  }
  EXPECT_EQ(run_block("s[i] = i; __syncthreads(); out[i] = s[63 - i];").status, 0);
}

TEST_F(SecondOpinion, ABarrierThatOnlyTheOptimisedCodeLacksIsAFailure) {
  const std::string barrier =
      "\n#if defined(__CUDACC_DEBUG__) || defined(KERNDIFF_HOST_BUILD)\n__syncthreads();\n#endif\n";
  const auto reading = [&](const std::string& index) {
    return run_block("s[i] = i;" + barrier + "out[i] = s[" + index + "];");
  };
  const Run ahead = reading("i | 1");
  EXPECT_EQ(ahead.result()["status"], "fail");
  EXPECT_THAT(ahead.reason(),
              AllOf(HasSubstr("32 elements are wrong"), HasSubstr("the lowest thread ran first"),
                    HasSubstr("only the optimised code has this: a read")));
  EXPECT_THAT(reading("i & ~1").reason(), HasSubstr("the highest thread ran first"));
}

TEST_F(SecondOpinion, ABarrierThatBothBuildsLackIsAFailureInGlobalMemoryToo) {
  const Run ran = run_block(R"(
      out[i] = i;
#ifdef KERNDIFF_HOST_BUILD
      __syncthreads();
#endif
      if (i < 32) out[i] = out[i + 32];)");
  EXPECT_EQ(ran.result()["status"], "fail");
  EXPECT_THAT(ran.reason(), AllOf(HasSubstr("the host build passes 1 barrier and the code 0"),
                                  HasSubstr("a read from global memory")));
}

TEST_F(SecondOpinion, AWriteThatTheSourceLacksIsTheKernelsFault) {
  // The second block lacks what the first wrote, or a barrier is missing.
  for (const char* body : {"if (blockIdx.x == 0) s[i] = 7; __syncthreads(); *to = s[i];",
                           "if (blockIdx.x == 0) more[i] = 7; __syncthreads(); *to = more[i];",
                           "*to = s[63 - i]; s[i] = 7;"}) {
    const Run ran = run({write_case(
        fmt::format(
            "__global__ void k(int* out) {{ __shared__ int s[64]; extern __shared__ int more[];"
            "int i = threadIdx.x; int* to = out + blockIdx.x * 64 + i; {} }}",
            body),
        R"("launch": {"grid": 2, "block": 64, "shared_bytes": 256},
           "args": [{"name": "out", "type": "i32", "count": 128}])")});
    EXPECT_THAT(ran.reason(),
                AllOf(StartsWith("the kernel is at fault"), HasSubstr("comes before any write")))
        << body;
  }
}

TEST_F(SecondOpinion, ARaceOnABufferIsTheKernelsFault) {
  const Run ran =
      run_kernel("int* sum", "*sum += 1;", R"({"name": "sum", "type": "i32", "input": [0]})");
  EXPECT_EQ(ran.result()["status"], "error");
  EXPECT_THAT(ran.reason(),
              AllOf(StartsWith("the kernel is at fault: k.cu:"), HasSubstr("races with")));
}

TEST_F(SecondOpinion, WhatAGpusPrintfCannotConvertFailsNoToolkit) {
  EXPECT_EQ(run_block(R"(out[i] = 1; if (i == 0) printf("%zu %s\n", sizeof s, "bytes");)")
                .result()["status"],
            "pass");
}

TEST_F(SecondOpinion, AnOrderThatTheDebugBuildFeelsTooFailsNothing) {
  // Only the optimised code reads ahead, and drops what it reads. The tickets depend on the order.
  const Run ran = run_block(R"(
#if !defined(__CUDACC_DEBUG__) && !defined(KERNDIFF_HOST_BUILD)
      asm volatile("{.reg .b32 t; ld.u32 t, [%0];}" : : "l"(s + 1));
#endif
      if (i == 0) s[0] = 0;
      __syncthreads();
      out[i] = atomicAdd(s, 1);)");
  EXPECT_EQ(ran.result()["status"], "pass") << ran.reason();
}

TEST_F(SecondOpinion, ADivisionByZeroExcusesAMismatchOnlyIfTheDebugBuildHasItToo) {
  const auto dividing = [&](const std::string& debug_divisor) {
    return run_kernel("int* out, int* x",
                      "\n#ifdef __CUDACC_DEBUG__\nout[i] = 12 / " + debug_divisor +
                          ";\n#else\nout[i] = 12 / x[i];\n#endif\n",
                      R"({"name": "out", "type": "i32", "expected": [12, 12, 6, 4]},
                         {"name": "x", "type": "i32", "input": [0, 1, 2, 3]})");
  };
  EXPECT_EQ(dividing("x[i]").result()["status"], "inconclusive");
  const Run guarded = dividing("max(x[i], 1)");
  EXPECT_EQ(guarded.result()["status"], "fail");
  EXPECT_THAT(guarded.reason(),
              HasSubstr("only the optimised code has this: an integer division by zero"));
}

TEST_F(SecondOpinion, AFaultNamesItsThreadLineAndBuffer) {
  const Run ran = run_kernel("int* out", "out[i + 1] = 1;",
                             R"({"name": "out", "type": "i32", "expected": [1, 1, 1, 1]})");
  EXPECT_THAT(ran.reason(), AllOf(HasSubstr("thread: [3,0,0]"), HasSubstr(": k.cu:3: "),
                                  HasSubstr("16-byte buffer 'out'")));
}

TEST_F(SecondOpinion, AnOlderDriverRefusesNewerPtx) {
  const Run ran =
      run({"basics/listed_values", "--toolkit", "12.4.127,12.6.85", "--driver", "emulator:12.4"});
  EXPECT_EQ(ran.status, 2);
  EXPECT_EQ(ran.file["drivers"][0]["cuda_version"], "12.4");
  EXPECT_EQ(ran.file["results"][0]["status"], "pass");
  EXPECT_EQ(ran.file["results"][1]["status"], "skip");
  EXPECT_EQ(ran.file["results"][1]["verified"], "compile");
  EXPECT_EQ(ran.file["results"][1]["error"]["code"], 222);
}

TEST_F(SecondOpinion, RecursionThatOutgrowsTheStackIsTheCasesError) {
  const Run ran =
      run({write_case("__device__ int f(volatile int* x) { return *x ? f(x) / *x : 0; }\n"
                      "__global__ void k(int* out) { *out = f(out); }",
                      R"("launch": {"grid": 1, "block": 1},
         "args": [{"name": "out", "type": "i32", "input": [1], "expected": [0]}])")});
  EXPECT_EQ(ran.result()["status"], "error");
  EXPECT_THAT(ran.reason(), HasSubstr("stack_bytes"));
}

}  // namespace
}  // namespace kerndiff
