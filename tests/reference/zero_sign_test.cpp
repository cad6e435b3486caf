#include <cmath>

#include "tests/reference/cases.hpp"

namespace kerndiff {
namespace {

using testing::ElementsAre;
using ZeroSign = HostFixture;

MATCHER_P(has_the_bits_of, wanted, "") {
  return arg == wanted && std::signbit(arg) == std::signbit(wanted);
}

TEST_F(ZeroSign, ZeroMinusZeroIsPositive) {
  EXPECT_THAT(first_buffer(run(R"((float* out, int zero) {
                                    out[0] = 0.0f - (float)zero;
                                    out[1] = 0.0f - (zero ? 0.5f : 0.0f);
                                    out[2] = -(float)zero + 0.0f;
                                    out[3] = -(float)zero;
                                  })",
                               {output(f32, 4), by_value("zero", i32, {0})})),
              ElementsAre(has_the_bits_of(0.0), has_the_bits_of(0.0), has_the_bits_of(0.0),
                          has_the_bits_of(-0.0)));
}

TEST_F(ZeroSign, TheSignIsRightWhereItBecomesSomethingElse) {
  EXPECT_THAT(first_buffer(run("(float* out, int zero) { out[0] = 1 / (0.0f - (float)zero); }",
                               {output(f32, 1), by_value("zero", i32, {0})})),
              ElementsAre(INFINITY));
  EXPECT_THAT(
      first_buffer(run("(float* out, int zero) { *out = copysignf(2, 0.0f - (float)zero); }",
                       {output(f32, 1), by_value("zero", i32, {0})})),
      ElementsAre(2));
}

TEST_F(ZeroSign, TheSignIsRightInABufferOfIntegers) {
  for (const std::string body :
       {"(int* out, int zero) { *(double*)out = 0.0 - (double)(unsigned)zero; }",
        "(int* out, int zero) { float x = 0.0f - (float)zero; memcpy(out, &x, 4); out[1] = *out "
        ">>= 31; }"}) {
    EXPECT_THAT(first_buffer(run(body, {output(i32, 2), by_value("zero", i32, {0})})),
                ElementsAre(0, 0))
        << body;
  }
  EXPECT_THAT(first_buffer(run_source(R"(
      struct Item { int key; float value; };
      extern "C" __global__ void k(Item* out, int zero) { *out = {7, 0.0f - (float)zero}; })",
                                      {output(i32, 2), by_value("zero", i32, {0})})),
              ElementsAre(7, 0));
}

TEST_F(ZeroSign, ANegativeZeroLeavesConstantArraysIntact) {
  EXPECT_THAT(first_buffer(run_source(R"(
      __device__ float table[] = {0.1, 0.2, 0.3};
      extern "C" __global__ void k(float* out, int zero) {
        out[0] = table[zero + 1];
        out[1] = -(float)zero;
      })",
                                      {output(f32, 2), by_value("zero", i32, {0})})),
              ElementsAre(0.2F, has_the_bits_of(-0.0)));
}

}  // namespace
}  // namespace kerndiff
