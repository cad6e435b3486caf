// What a kernel does besides writing to buffers. `DEVICE` is 1 for NVRTC and 0 for the host build,
// which is how these kernels stand in for a compiler that gets them wrong.

#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

using ::testing::EndsWith;

class RunTime : public Program {
 protected:
  static std::string gpu() { return installed_path("tests/libmock_gpu.so"); }

  /// On four blocks of 64 threads. The body starts at line 6.
  Run run_body(const std::string& body, const std::string& keys = "",
               const std::string& driver = "emulator") {
    const std::string source =
        "#ifdef __CUDACC_VER_MAJOR__\n#define DEVICE 1\n#else\nconstexpr int DEVICE = 0;\n#endif\n"
        "__global__ void k(volatile float* x) { int i = blockIdx.x * 64 + threadIdx.x; " +
        body + "\n}\n";
    return run({write_case(source, keys + R"("launch": {"grid": 4, "block": 64},
                  "args": [{"name": "x", "type": "f32", "input": [0, 1.1, -1.21]}])"),
                "--driver", driver});
  }
};

TEST_F(RunTime, AKernelThatOnlyPrintsIsCheckedInAnyOrder) {
  for (const std::string& driver : Words{"emulator", gpu()}) {
    const Run ran = run_body(R"(printf("same\n"); printf("%d %s %f\n", DEVICE ? 255 - i : i, "a",
                                                         x[0] / x[0]);)",
                             "", driver);
    EXPECT_EQ(ran.status, 0) << ran.out;
    EXPECT_EQ(ran.result()["printed"]["count"], 512);
    EXPECT_EQ(ran.result()["printed"]["checked"], true);
    EXPECT_THAT(ran.out, HasSubstr("same (256 times)\n"));
  }
}

TEST_F(RunTime, AWrongMissingOrSurplusLineFails) {
  EXPECT_EQ(run_body(R"(printf("%d\n", DEVICE && i == 12 ? 21 : i);)", "", gpu()).reason(),
            R"(prints "21" 2 times, not 1)");
  EXPECT_EQ(run_body(R"(if (i == 0) printf("\x1b%d\n", DEVICE);)").reason(),
            R"(prints "\x1b1", and never "\x1b0")");
  EXPECT_EQ(run_body(R"(if (!DEVICE) printf("a\n");)").reason(), R"(prints "a" 0 times, not 256)");
  EXPECT_EQ(run_body(R"(if (DEVICE) printf("a\n");)").reason(), R"(prints "a" 256 times, not 0)");
}

TEST_F(RunTime, ADifferenceIsFoundPastAllThatIsKept) {
  const std::string body =
      R"(for (int n = 0; n < 200; ++n) printf("%100d\n", 200 * i + n + (DEVICE && i == 255));)";
  const Run ran = run_body(body);
  EXPECT_EQ(ran.result()["status"], "fail");
  EXPECT_LT(ran.out.size() + ran.result().dump().size(), 5000);
  EXPECT_EQ(run_body(body, "", gpu()).result()["status"], "inconclusive");
}

TEST_F(RunTime, WhatNoTwoSidesCouldShareIsNotHeldAgainstTheDevice) {
  EXPECT_THAT(run_body(R"(printf("%d", i); printf("!\n");)").reason(),
              StartsWith("threads share lines"));
  EXPECT_EQ(run_body(R"(printf("%d", i + DEVICE); printf("!\n");)").status, 1);
  EXPECT_THAT(run_body(R"(printf("%p\n", x);)").reason(), StartsWith("its lines hold addresses"));
  EXPECT_EQ(run_body(R"(if (i >= DEVICE) printf("%p\n", x);)").reason(),
            "prints 255 lines, not 256");
  EXPECT_EQ(run_body(R"(printf("%a\n", x[1] * x[1] + x[2]);)").reason(),
            "matches with --fmad=false; contraction rounds what is printed differently");
}

TEST_F(RunTime, StatedLinesTakeThePlaceOfTheHosts) {
  const std::string body = R"(if (i < 2) printf("%d\n", i + DEVICE); if (i == 0) x[0] = 1;)";
  EXPECT_EQ(run_body(body, R"("prints": ["2", "1"],)").status, 0);
  EXPECT_EQ(run_body(body, R"("prints": ["0", "1"],)").status, 1);
  EXPECT_EQ(run_body(body, R"("prints": [],)").status, 1);
  EXPECT_EQ(run_body(body, R"("prints": "anything",)").status, 0);
}

TEST_F(RunTime, AnAssertInEveryThreadIsOneMessage) {
  for (const std::string& driver : Words{"emulator", gpu()}) {
    const Run ran = run_body("assert(i < 0 &&\n x[0] == 0);", "", driver);
    EXPECT_THAT(ran.out,
                StartsWith("PASS k: ends as the host build does: assert: k.cu:7: void "
                           "k(volatile float *): block: [0,0,0], thread: [0,0,0] Assertion "
                           "`i < 0 && x[0] == 0` failed. (256 threads)\n"));
    EXPECT_EQ(ran.out.rfind("Assertion"), ran.out.find("Assertion"));
    EXPECT_EQ(ran.err, "");
  }
}

TEST_F(RunTime, BothSidesMustFailTheSameAssertionInAsManyThreads) {
  EXPECT_THAT(run_body("if (DEVICE) assert(i);\n else assert(i);").reason(),
              EndsWith("but the host build never fails `i` (k.cu:6); it fails `i` (k.cu:7)"));
  EXPECT_THAT(run_body("assert(i > 4 + DEVICE);", "", gpu()).reason(),
              EndsWith("in only 5 threads"));
  const std::string fewer = "assert(i > 4 - DEVICE);";
  EXPECT_THAT(run_body(fewer, R"("expect": {"error": "assert"},)").reason(),
              EndsWith("(4 threads), but the host build asserts in 5 threads"));
  // A GPU may stop the others first.
  EXPECT_EQ(run_body(fewer, "", gpu()).status, 0);
  const Run two = run_body("assert(i != 9);\n assert(i < 200);");
  EXPECT_EQ(two.status, 0);
  EXPECT_THAT(two.out, HasSubstr("thread: [8,0,0] Assertion `i < 200` failed. (56 threads)"));
}

TEST_F(RunTime, ThreadsThatWaitForOneThatAssertedAreNotCounted) {
  EXPECT_EQ(run_body("assert(i != 0); __syncthreads(); assert(!DEVICE);").status, 0);
  EXPECT_EQ(run_body("assert(i != 0); if (i == 0) x[0] = 1; while (x[0] == 0) {}").status, 0);
}

TEST_F(RunTime, AnExpectedFaultIsConfirmedOnTheHostWhereThatCanSeeIt) {
  const std::string expect = R"("expect": {"error": "illegal-address"},)";
  EXPECT_EQ(run_body("x[1 << 20] = 1;", expect).result()["error"]["on_host_too"], true);
  const Run alone = run_body("x[DEVICE << 20] = 1;", expect);
  EXPECT_EQ(alone.status, 0);
  EXPECT_THAT(alone.reason(), EndsWith("; the host build runs to its end"));
}

TEST_F(RunTime, EachContextMustGiveTheRightResult) {
  const std::string body = "if (i == 0) x[0] += 5;";
  EXPECT_EQ(run_body(body, R"("contexts": 3,)").status, 0);
  EXPECT_EQ(run_body("assert(i);", R"("contexts": 2,)").status, 0);
  const ScopedVariable stale("MOCK_GPU", "stale");
  EXPECT_EQ(run_body(body, R"("contexts": 1,)", gpu()).status, 0);
  const Run ran = run_body(body, R"("contexts": 3,)", gpu());
  EXPECT_EQ(ran.result()["context"], 2);
  EXPECT_THAT(ran.reason(), EndsWith("; in context 2 of 3"));
}

}  // namespace
}  // namespace kerndiff
