#include "tests/scaffold/new_fixture.hpp"

namespace kerndiff {
namespace {

using Kind = Tolerance::Kind;

TEST_F(New, ContractionGivesAToleranceThatAWrongKernelMisses) {
  make("saxpy.cu");
  EXPECT_EQ(count("y"), value("n"));
  EXPECT_NE(argument("y").rule.tolerance.kind, Kind::equal_bits);
  EXPECT_THAT(said, HasSubstr("fusing multiplies and adds"));
  EXPECT_THAT(read_file(manifest), HasSubstr("// Its tolerance is 4 times the spread"));
  EXPECT_EQ(status_if_miscompiled("a * x[i]", "__fmul_rn(a, x[i])"), "pass");
  EXPECT_EQ(status_if_miscompiled("a * x[i]", "a * 1.00001f * x[i]"), "fail");
  EXPECT_EQ(status_if_miscompiled("i < n", "i < n - 1"), "fail");
}

TEST_F(New, Fp8ParametersGetTheirOwnTypes) {
  has_all_inputs = true;
  make("fp8.cu");
  EXPECT_EQ(argument("y").type, ScalarType::e5m2);
  EXPECT_EQ(argument("x").type, ScalarType::e4m3);
  EXPECT_EQ(argument("gain").type, ScalarType::e4m3);
  EXPECT_TRUE(argument("y").rule.needs_equal_bits());
  EXPECT_EQ(status_if_miscompiled("* static_cast<float>(gain)", ""), "fail");
}

TEST_F(New, AMiscompileDoesNotWidenTheTolerance) {
  make("saxpy.cu");
  const std::string manifest_of_right = read_file(manifest);
  const std::string text = read_file(source);
  write_file(source, "#ifdef KERNDIFF_HOST_BUILD\n" + text + "#else\n" +
                         replaced(text, "a * x", "a * 1.00001f * x") + "#endif\n");
  call(source, {"--force"});
  EXPECT_EQ(read_file(manifest), manifest_of_right);
  EXPECT_THAT(said, HasSubstr("its result is 'fail'"));
}

TEST_F(New, MathFunctionsCountWithTheirDocumentedBounds) {
  make("softmax.cu");
  EXPECT_EQ(made.steps[0].launch.grid[0], value("rows"));
  EXPECT_EQ(count("out"), value("rows") * value("cols"));
  EXPECT_THAT(said, HasSubstr("expf by 2 ulp"));
  EXPECT_EQ(status_if_miscompiled("total = 0", "total = 1e-3f"), "fail");
}

TEST_F(New, AtomicAdditionsGetTheRuleForSums) {
  make("sum.cu");
  EXPECT_EQ(made.steps[0].launch.block[0], 128);
  EXPECT_EQ(made.steps[0].launch.shared_bytes, 128 * sizeof(float));
  EXPECT_TRUE(argument("total").rule.has_atomic_terms());
  EXPECT_EQ(argument("total").rule.tolerance.ulp, 0);
  EXPECT_EQ(status_if_miscompiled("i < n", "i < n - 1"), "fail");

  make("dot.cu");
  EXPECT_TRUE(argument("result").rule.has_atomic_terms());
  EXPECT_GT(argument("result").rule.tolerance.ulp, 0);
  EXPECT_EQ(status_if_miscompiled("i < n", "i < n - 1"), "fail");
}

TEST_F(New, ACompactionIsUnordered) {
  make("compact.cu");
  EXPECT_EQ(argument("kept").rule.unordered_record, 1);
  EXPECT_EQ(argument("found").rule.unordered_record, 0);
  EXPECT_EQ(count("kept"), value("n"));
  EXPECT_EQ(status_if_miscompiled("] = in[i]", "] = in[i] | 1"), "fail");
}

TEST_F(New, ARaceIsCalledOneAndGetsNoTolerance) {
  for (const char* name : {"no_barrier.cu", "racy.cu"}) {
    call(copy_of(name));
    EXPECT_EQ(status, 1);
    EXPECT_THAT(said, HasSubstr("has a race"));
  }
  EXPECT_TRUE(argument("out").rule.needs_equal_bits());
}

TEST_F(New, AnIllConditionedOutputIsCalledThatAndGetsNoTolerance) {
  call(copy_of("cancelling.cu"));
  EXPECT_EQ(status, 1);
  EXPECT_THAT(said, HasSubstr("out is ill-conditioned"));
  EXPECT_TRUE(argument("out").rule.needs_equal_bits());

  make("chaotic.cu");
  EXPECT_THAT(said, HasSubstr("out is ill-conditioned"));
  EXPECT_THAT(made.program.options, ElementsAre("--fmad=false"));
  EXPECT_TRUE(argument("out").rule.needs_equal_bits());
}

TEST_F(New, TheIntegersOfAStructAreExact) {
  call(write("k.cu", R"(struct P { float x, v; int id; };
    __global__ void k(P* p, int n) {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < n) { p[i].x = expf(p[i].v); p[i].id = i % 2 ? i : -2 - i; }
    })"));
  EXPECT_EQ(status, 0) << said;
  EXPECT_EQ(argument("p").rule.tolerance.kind, Kind::ulp);
  EXPECT_EQ(status_if_miscompiled("? i :", "? i + 1 :"), "fail");
  EXPECT_EQ(status_if_miscompiled("-2 - i", "-3 - i"), "fail");
}

TEST_F(New, AnOutputThatNoRuleHoldsIsNotDropped) {
  call(write("k.cu", R"(__global__ void k(int* slot, int* count, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n) slot[i] = atomicAdd(count, 1) * 3 + i;
  })"));
  EXPECT_EQ(status, 1);
  EXPECT_THAT(read_file(manifest), HasSubstr("// TO EDIT: The order of atomics decides"));
  EXPECT_THAT(argument("slot").rule.ignored, IsEmpty());
}

TEST_F(New, InlinePtxTakesTheUnoptimisedBuildAsItsReference) {
  make("inline_ptx.cu");
  EXPECT_EQ(made.reference_toolkit, "");
  EXPECT_THAT(said, HasSubstr("not that either build is right"));
  EXPECT_TRUE(argument("bits").rule.needs_equal_bits());
  EXPECT_EQ(argument("y").rule.tolerance.kind, Kind::ulp);
  EXPECT_EQ(run({manifest, "--toolkit", "12.6.85"}).result().at("status"), "pass");
}

}  // namespace
}  // namespace kerndiff
