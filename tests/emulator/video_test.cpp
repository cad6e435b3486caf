// The video instructions' selectors, merges and secondary operations, by the manual's pseudocode.

#include "tests/emulator/support.hpp"

namespace kerndiff::emulator::test {
namespace {

TEST(ScalarVideo, SelectsAndExtendsEachOperandByItsOwnType) {
  expect_examples({
      {"vadd.s32.u32.s32 d32, a32.b1, b32.h1", {0x1234'8056, 0xfffe'0000}, 0x7e},
      {"vadd.s32.s32.u32 d32, a32.b1, b32.h1", {0x1234'8056, 0xfffe'0000}, 0xff7e},
      {"vsub.s32.s32.s32 d32, a32.b3, b32.h0", {0x0100'0000, 0x7777'0003}, 0xffff'fffe},
      {"vabsdiff.u32.u32.s32 d32, a32, b32", {5, 0xffff'fffd}, 8},
      {"vmin.s32.u32.s32 d32, a32, b32", {0xffff'ffff, 4}, 4},
      {"vmax.s32.s32.s32 d32, a32, b32", {0xffff'ffff, 4}, 4},
      {"vset.s32.u32.lt d32, a32, b32", {0xffff'ffff, 0xffff'ffff}, 1},
      {"vset.u32.u32.ne d32, a32.h0, b32.h1", {0x1'0007, 0x7'0002}, 0},
      {"vadd.u32.u32.u32.add d32, a32.b0, b32.b1, c32", {0x101, 0x203, 4}, 7},
  });
}

TEST(ScalarVideo, SaturatesBeforeItCombinesOrMerges) {
  expect_examples({
      {"vadd.u32.u32.u32.sat d32, a32, b32", {0xffff'ffff, 2}, 0xffff'ffff},
      {"vadd.s32.u32.u32.sat.add d32, a32, b32, c32", {0x8000'0000, 2, 3}, 0x8000'0002},
      {"vsub.u32.s32.s32.sat d32, a32, b32", {1, 2}, 0},
      {"vsub.s32.s32.s32.min d32, a32, b32, c32", {3, 2, 0xffff'ffff}, 0xffff'ffff},
      {"vsub.u32.s32.s32.min d32, a32, b32, c32", {3, 2, 0xffff'ffff}, 1},
      {"vset.s32.s32.eq.max d32, a32, b32, c32", {2, 2, 0xffff'ffff}, 0xffff'ffff},
      {"vadd.s32.s32.s32.sat d32.b2, a32, b32, c32", {100, 100, 0x1122'3344}, 0x117f'3344},
      {"vadd.s32.s32.s32 d32.b2, a32, b32, c32", {200, 100, 0x1122'3344}, 0x112c'3344},
      {"vsub.s32.u32.u32.sat d32.h1, a32, b32, c32", {0, 70000, 0x1122'3344}, 0x8000'3344},
      {"vset.u32.u32.gt d32.h0, a32, b32, c32", {2, 1, 0x1122'3344}, 0x1122'0001},
  });
}

TEST(ScalarVideo, ShiftsClampOrWrapTheirDistance) {
  expect_examples({
      {"vshl.u32.u32.u32.wrap d32, a32, b32", {3, 33}, 6},
      {"vshl.u32.u32.u32.clamp d32, a32, b32", {3, 33}, 0},
      {"vshl.s32.s32.u32.sat.clamp d32, a32, b32", {0xffff'fffd, 30}, 0x8000'0000},
      {"vshr.s32.s32.u32.clamp d32, a32, b32", {0x8000'0000, 200}, 0xffff'ffff},
      {"vshr.s32.u32.u32.wrap d32, a32, b32.b1", {0x8000'0000, 0x2400}, 0x0800'0000},
      {"vshr.u32.u32.u32.clamp.add d32, a32.h1, b32, c32", {0x0040'ffff, 4, 1}, 5},
  });
}

TEST(ScalarVideo, MultipliesWithSignsAndScales) {
  expect_examples({
      {"vmad.u32.u32.u32 d32, a32.h1, b32.b0, c32", {0x3'0009, 0x705, 2}, 17},
      {"vmad.u32.u32.u32.po.shr7 d32, a32, b32, c32", {16, 15, 15}, 2},
      {"vmad.u32.u32.u32.shr15 d32, a32, b32, c32", {0x8000'0000, 0x100, 0}, 0x0100'0000},
      {"vmad.u32.u32.u32.sat d32, a32, b32, c32", {0xffff'ffff, 0xffff'ffff, 0}, 0xffff'ffff},
      {"vmad.s32.u32.u32.sat d32, -a32, b32, c32", {0x8000'0000, 2, 5}, 0x8000'0000},
      {"vmad.s32.s32.s32 d32, -a32, -b32, c32", {3, 4, 5}, 17},
      {"vmad.s32.s32.u32.shr7 d32, a32, b32, -c32", {3, 4, 13}, 0xffff'ffff},
  });
}

TEST(SimdVideo, GathersFromBothOperandsAndKeepsWhatIsMaskedOut) {
  constexpr Operands bytes{0x0403'0201, 0x4030'2010, 0xaabb'ccdd};
  expect_examples({
      {"vadd4.u32.u32.u32 d32.b20, a32, b32, c32", bytes, 0xaa33'cc11},
      {"vadd4.u32.u32.u32 d32, a32.b0123, b32.b7700, c32", bytes, 0x4142'0405},
      {"vadd4.u32.u32.u32.add d32.b31, a32, b32, c32", bytes, 0xaabb'cd43},
      {"vsub2.u32.u32.u32 d32.h1, a32.h20, b32.h03, c32", bytes, 0x1e0f'ccdd},
      {"vset2.u32.u32.lt d32.h0, a32, b32, c32", bytes, 0xaabb'0001},
      {"vset4.u32.u32.eq.add d32, a32.b4410, b32.b4000, c32", bytes, 0xaabb'ccdf},
  });
}

TEST(SimdVideo, ASelectorThatDoesNotFitIsInvalid) {
  for (const std::string operands :
       {"%r0.b4, %r1, %r2", "%r0, %r1.b321, %r2", "%r0, %r1, %r2.b8765", "%r0.h0, %r1, %r2",
        "%r0.b, %r1, %r2"}) {
    EXPECT_EQ(run(kernel("vadd4.u32.u32.u32 " + operands + ", %r3;"), {0}).code,
              CUDA_ERROR_INVALID_PTX)
        << operands;
  }
  EXPECT_EQ(run(kernel("vadd.u32.u32.u32 %r0, %r1.b10, %r2;"), {0}).code, CUDA_ERROR_INVALID_PTX);
}

}  // namespace
}  // namespace kerndiff::emulator::test
