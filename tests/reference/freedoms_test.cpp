#include <cmath>

#include "reference/host/build.hpp"
#include "reference/host/observe.hpp"
#include "tests/reference/cases.hpp"

namespace kerndiff {
namespace {

class HostFreedoms : public HostFixture {
 protected:
  void build(const std::string& definition, std::vector<BufferSpec> arguments,
             FloatFolding folding = FloatFolding::allowed) {
    test_case.source().text = "extern \"C\" __global__ void k" + definition;
    test_case.buffers = std::move(arguments);
    built = build_for_host(test_case, settings, folding);
  }

  HostResult launch(const Freedoms& freedoms) {
    HostJob job = job_of(test_case, make_inputs(test_case), settings.symbols, built.library);
    job.freedoms = freedoms;
    return run_once(job, settings.limits);
  }

  Numbers out(const Freedoms& freedoms) { return numbers_in(launch(freedoms).buffers.at(0)); }

  HostBuild built;
};

TEST_F(HostFreedoms, EachOrderRunsEveryThreadOnceAndHoldsAfterABarrier) {
  test_case.steps = {{threads(4, 3)}};
  build(R"((int* out, int* next) {
          __syncthreads();
          out[atomicAdd(next, 1)] = blockIdx.x * 4 + threadIdx.x;
        })",
        {output(i32, 12), input("next", i32, {0})});
  const Numbers forward{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11};
  EXPECT_EQ(out({}), forward);
  EXPECT_EQ(out({ThreadOrder::backward}), Numbers(forward.rbegin(), forward.rend()));
  for (const std::uint64_t seed : {0, 1, 2}) {
    const Numbers scattered = out({.order = ThreadOrder::scattered, .seed = seed});
    EXPECT_NE(scattered, forward);
    EXPECT_THAT(scattered, testing::UnorderedElementsAreArray(forward));
  }
}

TEST_F(HostFreedoms, AFunctionIsBiasedByItsOwnBoundAndSpecialValuesStay) {
  build(R"((float* out, const float* x) {
          out[0] = expf(x[0]); out[1] = exp(x[0]); out[2] = __expf(x[0]);
          out[3] = expf(x[1]); out[4] = logf(x[0]); out[5] = sinf(x[0]); out[6] = expf(x[2]);
        })",
        {output(f32, 7), input("x", f32, {1, 0, -3})});
  const Numbers plain = out({});
  const std::vector<MathBound> bounds{{"expf", 2}, {"__expf", 0, 0.25}, {"logf", 1}};
  EXPECT_THAT(out({.bias = MathBias::up, .bounds = bounds}),
              ElementsAre(plain[0] + 0x2p-22, plain[0] + 0x2p-22, plain[0] + 0.25, 1, 0, plain[5],
                          plain[6] + 0x2p-28));
  EXPECT_EQ(out({.bias = MathBias::down, .bounds = bounds})[0], plain[0] - 0x2p-22);

  const std::vector<MathUse> used = launch({.lists_math = true}).math;
  ASSERT_EQ(used.size(), 3);
  EXPECT_EQ(used[1].function, "expf");
  EXPECT_THAT(used[1].extremes, ElementsAre(Numbers{-3}, Numbers{1}, Numbers{1}));
}

TEST_F(HostFreedoms, OnlyTheFusedBuildKeepsAProductsLowBits) {
  const std::string kernel = "(float* out, const float* x) { out[0] = x[0] * x[0] - x[1]; }";
  const std::vector arguments{output(f32, 1), input("x", f32, {1 + 0x1p-20, 1 + 0x1p-19})};
  build(kernel, arguments);
  EXPECT_THAT(out({}), ElementsAre(0));
  build(kernel, arguments, FloatFolding::fused);
  if (built.failure == "this processor has no fused multiply-add") {
    GTEST_SKIP() << built.failure;
  }
  EXPECT_THAT(out({}), ElementsAre(0x1p-40));
}

}  // namespace
}  // namespace kerndiff
