// Kernels that are wrong in one way each, through the real compiler and the emulator.

#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

using Verdicts = Program;

constexpr const char* copies_ints = R"({"name": "out", "type": "i32", "expected": [1, 2, 3, 4]},
                                       {"name": "in", "type": "i32", "input": [1, 2, 3, 4]})";
constexpr const char* host_decides = R"({"name": "out", "type": "i32", "count": 4})";

TEST_F(Verdicts, ARightKernelPasses) {
  const Run ran = run_kernel("int* out, int* in", "out[i] = in[i];", copies_ints);
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.result()["verified"], "run");
  EXPECT_EQ(ran.result()["outputs"][0]["checked"], 4);
}

TEST_F(Verdicts, AnUnwrittenOutputIsCaught) {
  const Run ran = run_kernel("int* out, int* in", "if (i != 2) out[i] = in[i];", copies_ints);
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.reason(), "out[2] was never written, and should be 3");
}

TEST_F(Verdicts, AnUnwrittenOutputIsCaughtWhateverItShouldHold) {
  for (const std::string args :
       {R"("type": "u8", "expected": [222])", R"("type": "f32", "expected": ["nan"])",
        R"("type": "f32", "expected": [0], "tolerance": {"abs": 1e30})"}) {
    EXPECT_THAT(run_kernel("char* out", "", R"({"name": "out", )" + args + "}").reason(),
                HasSubstr("never written"));
  }
}

TEST_F(Verdicts, AOneUlpErrorIsCaught) {
  const Run ran = run_kernel(
      "float* out, float* x", "out[i] = __int_as_float(__float_as_int(sqrtf(x[i])) + (i == 1));",
      R"json({"name": "out", "type": "f32", "count": 4, "reference": "sqrt(x)"},
                        {"name": "x", "type": "f32", "input": [1, 4, 9, 2]})json");
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.result()["outputs"][0]["max_ulp"], 1);
  EXPECT_EQ(ran.result()["outputs"][0]["max_ulp_exact"], 1.0);
  EXPECT_THAT(ran.out, AllOf(HasSubstr("out[1] = 2.0000002 (0x40000001)"),
                             HasSubstr("out[1] = 2 (0x40000000)"), HasSubstr("x = 1 4 9 2"),
                             HasSubstr(R"("tolerance": {"ulp": 1})")));
}

TEST_F(Verdicts, AClobberedInputIsCaught) {
  const Run ran = run_kernel("int* out, int* in", "out[i] = in[i]; in[i] &= 3;", copies_ints);
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.reason(), "in[3] is no output, but was changed from 4 to 0");
}

TEST_F(Verdicts, AWritePastABufferIsCaughtOnEveryKindOfDevice) {
  for (const std::string& driver : Words{"emulator", installed_path("tests/libmock_gpu.so")}) {
    const Run ran = run_kernel("int* out, int* in", "out[i] = in[i]; out[4] = 0;", copies_ints,
                               {"--driver", driver});
    EXPECT_EQ(ran.status, 1);
    EXPECT_EQ(ran.result()["error"]["class"], "illegal-address");
  }
}

TEST_F(Verdicts, AWritePastABufferOnTheHostTooIsTheKernelsFault) {
  const Run ran = run_kernel("int* out", "out[i + 1] = i;", host_decides);
  EXPECT_EQ(ran.result()["status"], "error");
  EXPECT_THAT(ran.reason(), HasSubstr("the kernel is at fault"));
}

TEST_F(Verdicts, AKernelThatChecksNothingIsNoPass) {
  const Run ran = run_kernel("int* out", "", host_decides);
  EXPECT_EQ(ran.status, 2);
  EXPECT_THAT(ran.reason(), StartsWith("nothing was checked"));
}

TEST_F(Verdicts, ContractionPassesAndSaysSo) {
  const Run ran = run({"basics/saxpy"});
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.reason(), StartsWith("matches with --fmad=false"));
  EXPECT_GT(ran.result()["outputs"][0]["max_ulp"], 0);
}

TEST_F(Verdicts, ContractionExcusesNoOtherNearMiss) {
  const Run ran = run_kernel("float* out, float* x", "out[i] = x[i] * 1.0000001f + 1;",
                             R"({"name": "out", "type": "f32", "count": 4, "reference": "x + 1"},
                                {"name": "x", "type": "f32", "input": [100, 200, 300, 400]})");
  EXPECT_EQ(ran.result()["status"], "fail");
}

TEST_F(Verdicts, AnInstructionThatTheEmulatorLacksIsNamed) {
  const std::string body =
      R"cuda(asm("suq.array_size.b32 %0, [%1];" : "=r"(out[i]) : "l"(out));)cuda";
  const Run ran = run_kernel("int* out", body, host_decides);
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.result()["status"], "inconclusive");
  EXPECT_THAT(ran.reason(), HasSubstr("suq.array_size"));
  EXPECT_EQ(run_kernel("int* out", body, host_decides, {"--max-inconclusive", "100"}).status, 0);
}

TEST_F(Verdicts, AnEndlessKernelTimesOut) {
  const Run ran = run_kernel("volatile int* out, int* in", "while (in[i]) out[i] = 0;", copies_ints,
                             {"--timeout", "3"});
  EXPECT_EQ(ran.result()["status"], "timeout");
  EXPECT_EQ(ran.reason(), "the kernel ran past the limit of 3 s");
}

TEST_F(Verdicts, AnAssertOnBothSidesIsAgreement) {
  const Run ran = run_kernel("int* out", "assert(i == 0); out[i] = i;", host_decides);
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.result()["error"]["class"], "assert");
  EXPECT_EQ(ran.result()["error"]["count"], 3);
}

TEST_F(Verdicts, AGpusAssertIsReadFromWhatItsDriverPrints) {
  const Run ran = run({"errors/assert", "--driver", installed_path("tests/libmock_gpu.so")});
  EXPECT_EQ(ran.status, 0);
  EXPECT_THAT(ran.reason(),
              HasSubstr("thread: [29,0,0] Assertion `i < limit` failed. (3 threads)"));
}

TEST_F(Verdicts, ArgumentsThatDoNotFitAreAnError) {
  const Run ran = run_kernel("int* out, int n", "out[i] = n;", copies_ints);
  EXPECT_EQ(ran.status, 2);
  EXPECT_EQ(ran.result()["status"], "error");
  EXPECT_THAT(ran.reason(), StartsWith("args[1] 'in' is a buffer, but kernel 'k' takes a .u32"));
}

TEST_F(Verdicts, CodeThatTheDeviceCannotTakeIsASkipAfterACheckedCompile) {
  const std::string gpu = installed_path("tests/libmock_gpu.so");
  for (const Words& flags :
       {Words{"--route", "cubin"}, Words{"--arch", "sm_90", "--driver", gpu}}) {
    const Run ran = run_kernel("int* out, int* in", "out[i] = in[i];", copies_ints, flags);
    EXPECT_EQ(ran.status, 2);
    EXPECT_EQ(ran.result()["status"], "skip");
    EXPECT_EQ(ran.result()["verified"], "compile");
    EXPECT_THAT(ran.out, HasSubstr("Skipped 1: " + ran.reason()));
  }
}

TEST_F(Verdicts, PtxIsCheckedByLoadingIt) {
  write("k.ptx", ".version 7.0\n.target sm_80\n.address_size 64\n.entry k() { ret;");
  const Run ran = run({write("k.json", R"({"source": "k.ptx"})")});
  EXPECT_EQ(ran.status, 1);
  EXPECT_EQ(ran.result()["error"]["code"], 218);
}

TEST_F(Verdicts, StaticAndDynamicSharedMemoryMayPassTheDefaultLimitTogether) {
  const Run ran =
      run({write_case("__global__ void k(int* out) { __shared__ volatile int fixed[8192]; extern "
                      "__shared__ volatile int more[];\n"
                      "  fixed[*out] = 2; more[*out] = 3; *out = fixed[8191] + more[8191]; }",
                      R"("launch": {"grid": 1, "block": 1, "shared_bytes": 32768},
         "args": [{"name": "out", "type": "i32", "input": [8191], "expected": [5]}])")});
  EXPECT_EQ(ran.status, 0) << ran.out;
}

TEST_F(Verdicts, ANullPointerAndAMangledNameAreSaidPlainly) {
  const Run null =
      run({write_case("__global__ void k(int* in) { in[1] = 1; }",
                      R"("launch": {"grid": 1, "block": 1}, "expect": {"error": "trap"},
         "args": [{"name": "in", "type": "u64", "value": 0}])")});
  EXPECT_THAT(null.reason(), HasSubstr("as through a null pointer"));
  const Run unresolved = run({write_case(
      "__device__ double scale(double); __global__ void k(double* x) { *x = scale(*x); }",
      R"("routes": ["cubin"])")});
  EXPECT_THAT(unresolved.reason(), HasSubstr("'_Z5scaled' (scale(double))"));
}

}  // namespace
}  // namespace kerndiff
