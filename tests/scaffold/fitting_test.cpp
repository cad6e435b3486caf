#include "tests/scaffold/new_fixture.hpp"

namespace kerndiff {
namespace {

using enum ScalarType;

TEST_F(New, DirectionsComeFromRunningAndAKernelWithoutAGuardGetsWholeBlocks) {
  make("unguarded.cu");
  EXPECT_FALSE(argument("c").has_input());
  EXPECT_TRUE(argument("a").has_input());
  EXPECT_EQ(value("n"), made.steps[0].launch.grid[0] * made.steps[0].launch.block[0]);
  EXPECT_EQ(count("c"), value("n"));
  EXPECT_TRUE(argument("c").rule.needs_equal_bits());
  EXPECT_EQ(status_if_miscompiled("a[i] + b[i]", "__fadd_rz(a[i], b[i])"), "fail");
}

TEST_F(New, AStencilGetsALaunchThatCoversItsGrid) {
  make("stencil.cu");
  EXPECT_EQ(argument("in").type, f64);
  EXPECT_EQ(count("out"), value("width") * value("height"));
  EXPECT_GE(made.steps[0].launch.grid[0] * made.steps[0].launch.block[0], value("width"));
  EXPECT_GE(made.steps[0].launch.grid[1] * made.steps[0].launch.block[1], value("height"));
  EXPECT_EQ(status_if_miscompiled("0.2 * in[i]", "0.2f * in[i]"), "fail");
}

TEST_F(New, MatricesGetTheLengthsThatTheirSizesImply) {
  for (const char* name : {"matmul.cu", "tiled.cu"}) {
    make(name);
    EXPECT_EQ(count("A"), value("M") * value("K"));
    EXPECT_EQ(count("B"), value("K") * value("N"));
    EXPECT_EQ(count("C"), value("M") * value("N"));
    EXPECT_NE(value("M"), value("N"));
    EXPECT_EQ(status_if_miscompiled("float sum = 0", "float sum = 1e-4f"), "fail");
  }
  EXPECT_THAT(made.steps[0].launch.block, ElementsAre(32, 32, 1));
}

TEST_F(New, IndicesStayInBoundsAndAreDistinctWhereRepeatsWouldRace) {
  make("gather.cu");
  EXPECT_EQ(count("table"), 4 * value("count"));
  EXPECT_EQ(std::get<Generator>(argument("which").input).second, value("count") - 1);

  make("scatter.cu");
  EXPECT_EQ(std::get<Generator>(argument("where").input).kind, Generator::Kind::iota);
  EXPECT_THAT(said, HasSubstr("repeated ones lead to a race"));

  make("spmv.cu");
  EXPECT_GT(count("row_ptr"), value("num_rows"));
  EXPECT_EQ(count("y"), value("num_rows"));
}

TEST_F(New, ABuiltInSizeIsCoveredAndAnUnsetConstantNeedsAnEdit) {
  call(write("k.cu", R"(__constant__ float gain;
    __global__ void k(float* out, const float* in) {
      int i = blockIdx.x * blockDim.x + threadIdx.x;
      if (i < 5000) out[i] = gain * in[i];
    })"));
  EXPECT_EQ(count("out"), 5000);
  EXPECT_EQ(status, 1);
  EXPECT_THAT(read_file(manifest), HasSubstr("// TO EDIT: The kernel reads gain"));
  EXPECT_THAT(said, AllOf(HasSubstr("has no initialiser"), HasSubstr("which tests little")));
}

TEST_F(New, OnlyVariablesThatTheHostWouldFillOrReadNeedAnEdit) {
  call(write("k.cu", R"(namespace table { __device__ int filled[4]; }
    __device__ int result, tickets, zero = 0;
    __constant__ int given[2] = {1, 2};
    __constant__ int unused;
    __global__ void k(int* out) {
      atomicAdd(&tickets, 1);
      result = 1;
      out[threadIdx.x] = table::filled[threadIdx.x % 4] + given[threadIdx.x % 2] + zero;
    })"));
  EXPECT_EQ(status, 1);
  EXPECT_THAT(said,
              AllOf(HasSubstr("reads table::filled, which"), HasSubstr("results in result, and")));
}

TEST_F(New, InputsAvoidUndefinedBehaviour) {
  call(write("k.cu",
             "__global__ void k(unsigned* out, const int* by) { out[threadIdx.x] = 1u << "
             "by[threadIdx.x]; }"));
  EXPECT_THAT(said, AllOf(HasSubstr("shift exponent"), HasSubstr("It runs, and passes")));
  call(write("k.cu",
             "__global__ void k(unsigned char* out, const float* x) { "
             "out[threadIdx.x] = x[threadIdx.x] * 255; }"),
       {"--force"});
  EXPECT_THAT(said, AllOf(HasSubstr("The floats are positive"), HasSubstr("It runs, and passes")));
}

TEST_F(New, AHistogramsBinsStartEmpty) {
  make("histogram.cu");
  EXPECT_EQ(argument("pixels").type, u8);
  EXPECT_EQ(count("bins"), 256);
  EXPECT_EQ(std::get<Generator>(argument("bins").input).kind, Generator::Kind::fill);
}

TEST_F(New, StructsBecomeMembersAndArrays) {
  for (const char* toolkit : {"12.2.140", "13.3.33"}) {
    make("structs.cu", {"--force", "--toolkit", toolkit});
    EXPECT_EQ(argument("settings.mode").type, i8);
    EXPECT_EQ(count("settings.drag"), value("settings.count"));
    EXPECT_EQ(count("particles"), 5 * value("settings.count"));
    ASSERT_EQ(argument("particles").rule.ignored.size(), 1);
    EXPECT_EQ(argument("particles").rule.ignored[0].first, 17);
  }
  EXPECT_EQ(status_if_miscompiled("p.id += settings.mode", "p.id += settings.mode + 1"), "fail");
}

TEST_F(New, SixteenBitFloatsKeepTheirTypes) {
  make("halves.cu");
  EXPECT_EQ(argument("scale").type, f16);
  EXPECT_EQ(argument("b").type, bf16);
  EXPECT_EQ(count("out"), 2 * value("n"));
  EXPECT_EQ(status_if_miscompiled("a[i] *", "__lowhigh2highlow(a[i]) *"), "fail");
}

TEST_F(New, EachKernelGetsAManifestAndNoOutputIsNaN) {
  make("several.cu");
  EXPECT_EQ(read_case(folder() / "several-fill.json").kernel, "fill");
  made = read_case(folder() / "several-root.json");
  EXPECT_GT(to_double(f32, std::get<Generator>(argument("in").input).first), 0);
}

TEST_F(New, IrGivesNamesAndTypes) {
  make("scale.ll");
  EXPECT_EQ(made.reference_toolkit, "");
  EXPECT_EQ(argument("values").type, f64);
  EXPECT_EQ(count("values"), value("n"));
  EXPECT_EQ(run({manifest, "--toolkit", "12.6.85"}).result().at("status"), "pass");
}

TEST_F(New, PtxGivesWhatItLoadsAndIsHeldToTheEmulator) {
  make("negate.ptx");
  EXPECT_THAT(said, HasSubstr("a pass on the emulator proves nothing"));
  EXPECT_EQ(argument("values").type, f32);
  EXPECT_EQ(count("values"), value("n"));
  write_file(source, replaced(read_file(source), "neg.f32", "abs.f32"));
  EXPECT_EQ(run({manifest}).result().at("status"), "fail");
}

TEST_F(New, AKernelThatCannotRunGetsAManifestThatSaysWhatToEdit) {
  for (const auto& [kernel, advice] :
       {std::pair{"(float** rows) { rows[0][0] = 1; }", "'rows' points to addresses"},
        {"(int* out) { assert(out[0] == 12345); }", "Set the sizes, the launch and the inputs"},
        {"(float* out) { out[threadIdx.x] = sqrtf(-1.f - threadIdx.x); }", "are NaNs"},
        {"(int* out) {}", "nothing to check"}}) {
    call(write("k.cu", std::string("__global__ void k") + kernel), {"--force"});
    EXPECT_EQ(status, 1);
    EXPECT_THAT(said, HasSubstr(advice));
    EXPECT_THAT(read_file(manifest), HasSubstr("// TO EDIT: "));
  }
}

}  // namespace
}  // namespace kerndiff
