// The reference of each result, and what stands in where the host cannot build a kernel.

#include "tests/cli/program.hpp"

namespace kerndiff {
namespace {

using Fallback = Program;

constexpr const char* unstated = R"({"name": "out", "type": "i32", "count": 4})";
constexpr const char* beyond_host = R"(asm("mov.u32 %0, %%laneid;" : "=r"(out[i]));)";

TEST_F(Fallback, EachResultNamesItsReference) {
  const auto reference_with = [&](const std::string& args) {
    return run_kernel("int* out, int* other", "out[i] = other[i] = i;", args).result()["reference"];
  };
  const std::string listed = R"({"name": "out", "type": "i32", "expected": [0, 1, 2, 3]}, )";
  EXPECT_EQ(reference_with(listed + R"({"name": "o", "type": "i32", "expected": [0, 1, 2, 3]})"),
            "listed");
  EXPECT_EQ(
      reference_with(listed + R"({"name": "o", "type": "i32", "count": 4, "reference": "i"})"),
      "exact");
  EXPECT_EQ(reference_with(std::string(unstated) + R"(, {"name": "o", "type": "i32", "count": 4})"),
            "host");
}

TEST_F(Fallback, TheUnoptimisedBuildStandsInAndThePassIsWeak) {
  const Run ran = run_kernel("int* out", beyond_host, unstated);
  EXPECT_EQ(ran.status, 0);
  EXPECT_EQ(ran.result()["reference"], "unoptimised");
  EXPECT_THAT(ran.reason(), HasSubstr("as the host cannot build inline PTX"));
  EXPECT_THAT(ran.out, HasSubstr("1 against a weak reference"));
}

TEST_F(Fallback, ItFindsABugThatEveryOptimisedReleaseHas) {
  const Run ran = run({write_case(
      R"(__global__ void k(float* out, const float* x) {
           *out = *x < 0.0f ? *x : 0.0f;
           asm volatile("membar.cta;");
         })",
      R"("launch": {"grid": 1, "block": 1}, "args": [{"name": "out", "type": "f32", "count": 1},
         {"name": "x", "type": "f32", "input": ["-0"]}])")});
  EXPECT_EQ(ran.result()["status"], "fail");
  EXPECT_EQ(ran.result()["reference"], "unoptimised");
  EXPECT_THAT(ran.result().value("known_bug", ""),
              StartsWith("resembles faults/select_to_min_zero_sign"));
}

TEST_F(Fallback, AnotherReleaseStandsInWhereThatBuildFailsOrIsUnderTest) {
  const std::string fails_with_g =
      "\n#if defined(__CUDACC_DEBUG__) && __CUDACC_VER_MAJOR__ == 12\n#error no\n#endif\n";
  for (const Run& ran :
       {run_kernel("int* out", fails_with_g + beyond_host, unstated, {"--toolkit", "12.6.85"}),
        run_kernel("int* out", beyond_host, unstated, {"--option-set", "debug=-G"})}) {
    EXPECT_EQ(ran.status, 0) << ran.out;
    EXPECT_EQ(ran.result()["reference"], "toolkit");
    EXPECT_NE(ran.result()["reference_toolkit"], ran.result()["toolkit"]);
  }
}

TEST_F(Fallback, ABadAccessInBothBuildsIsTheKernels) {
  const Run ran = run_kernel("int* out", std::string(beyond_host) + "out[i + 4] = 0;", unstated);
  EXPECT_EQ(ran.result()["status"], "error");
  EXPECT_THAT(ran.reason(), HasSubstr("the kernel is at fault"));
}

TEST_F(Fallback, AStagedRunCarriesIt) {
  const Path job = folder() / "job";
  const std::string manifest = write_case(
      std::string("__global__ void k(int* out) { int i = threadIdx.x; ") + beyond_host + "}",
      R"("launch": {"grid": 1, "block": 4}, "args": [)" + std::string(unstated) + "]");
  run_program(command({"run", manifest, "--toolkit", "13.0.88", "--compile-only", "--out", job}));
  const Run ran = run_into_new_folder(command({"finish", job, "--driver", "emulator"}));
  EXPECT_EQ(ran.status, 0) << ran.out << ran.err;
  EXPECT_EQ(ran.result()["reference"], "unoptimised");
}

}  // namespace
}  // namespace kerndiff
