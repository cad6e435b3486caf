// The arithmetic of tensor cores, and what can go wrong around them. The cases in cases/tensor/
// check the layouts.

#include <fmt/format.h>

#include <bit>

#include "harness/emulator/extension.hpp"
#include "tests/emulator/support.hpp"

namespace kerndiff::emulator::test {
namespace {

using ::testing::Each;
using ::testing::HasSubstr;

/// One element of D: the first of A's rows times the first of B's columns.
struct RowOfProduct {
  std::string form = "m16n8k16.row.col.f32.f16.f16.f32";
  unsigned bits = 16;
  Words a;
  Words b;
  std::uint32_t c = 0;

  Result on(const char* card) const {
    // Thread t of the first four has the words t and t + 4 of each.
    Words data(96);
    for (const auto& [first, elements] : {std::pair{0U, a}, {8U, b}}) {
      for (unsigned index = 0; index < elements.size(); ++index) {
        data[first + index * bits / 32] |= elements[index] << index * bits % 32;
      }
    }
    const bool has_half_sums = form.ends_with("f16");
    const ScopedVariable arch(variable::arch, card);
    return run(kernel(fmt::format(R"(
        ld.u32 %r1, [%mine]; ld.u32 %r2, [%mine+16]; ld.u32 %r3, [%mine+32]; ld.u32 %r4, [%mine+48];
        mov.b32 %r5, {};
        mma.sync.aligned.{} {{{}}}, {{%r1, 0, %r2, 0}}, {{%r3, %r4}}, {{{}}};
        st.u32 [%mine+256], %r0;)",
                                  c, form, has_half_sums ? "%r0, %r6" : "%r0, %r6, %r7, %r8",
                                  has_half_sums ? "%r5, 0" : "%r5, 0, 0, 0")),
               data, {32});
  }

  std::uint32_t bits_on(const char* card) const { return on(card).data.at(64); }
};

constexpr std::uint32_t half_of_one = 0x3c00;
constexpr std::uint32_t single_of_one = 0x3f80'0000;

constexpr std::uint32_t half_power(int exponent) {
  return (15 + exponent) << 10;
}

TEST(TensorSums, TheCardDecidesHowManyBitsATermKeeps) {
  // Four times 2^-25 make the last place of 1, if each is kept.
  const RowOfProduct row{
      .a = Words(4, half_power(-12)), .b = Words(4, half_power(-13)), .c = single_of_one};
  EXPECT_EQ(row.bits_on("sm_80"), single_of_one);
  EXPECT_EQ(row.bits_on("sm_90"), single_of_one + 1);
  EXPECT_EQ(row.bits_on(""), single_of_one);
}

TEST(TensorSums, EachBlockIsCutTowardZero) {
  // Half the last place comes in each half of k.
  RowOfProduct row{.a = Words(16), .b = Words(16, half_power(-12)), .c = single_of_one};
  row.a[0] = row.a[8] = half_power(-12);
  EXPECT_EQ(row.bits_on("sm_86"), single_of_one);
  EXPECT_EQ(row.bits_on("sm_100"), single_of_one + 1);
  row.a[1] = half_power(-12);
  EXPECT_EQ(row.bits_on("sm_100"), single_of_one + 1);
}

TEST(TensorSums, AProductIsNotNormalised) {
  // 1.5 * 1.5 has the exponent 0, so four terms of 2^-24 beside it are kept.
  RowOfProduct row{.a = Words(5, half_power(-12)), .b = Words(5, half_power(-12))};
  row.a[0] = row.b[0] = 0x3e00;
  EXPECT_EQ(row.bits_on("sm_80"), std::bit_cast<std::uint32_t>(2.25F) + 1);
}

TEST(TensorSums, HalvesAreRoundedToNearestEven) {
  const auto plus = [](std::uint32_t c, std::uint32_t term) {
    return RowOfProduct{"m16n8k16.row.col.f16.f16.f16.f16", 16, {term}, {half_of_one}, c}.bits_on(
               "sm_90") &
           0xffff;
  };
  EXPECT_EQ(plus(half_of_one, half_power(-11)), half_of_one);
  EXPECT_EQ(plus(half_of_one + 1, half_power(-11)), half_of_one + 2);
  EXPECT_EQ(plus(0x7bff, half_power(4)), 0x7c00);
}

TEST(TensorSums, SpecialValuesFollowTheRule) {
  const auto of = [](const Words& a, const Words& b, std::uint32_t c) {
    return RowOfProduct{"m16n8k16.row.col.f32.bf16.bf16.f32", 16, a, b, c}.bits_on("sm_80");
  };
  constexpr std::uint32_t one = 0x3f80;
  constexpr std::uint32_t largest_power = 0x7f00;
  EXPECT_EQ(of({0x8000}, {one}, 0x8000'0000), 0);
  EXPECT_EQ(of({0x7f80}, {0}, 0), 0x7fff'ffff);
  EXPECT_EQ(of({0x7f80}, {one}, 0xff80'0000), 0x7fff'ffff);
  EXPECT_EQ(of({0xff80}, {one}, single_of_one), 0xff80'0000);
  EXPECT_EQ(of({largest_power, largest_power}, {one, one}, 0), 0x7f80'0000);
  EXPECT_EQ(of({largest_power, largest_power}, {largest_power, largest_power | 0x8000}, 0), 0);
  EXPECT_EQ(of({1}, {one}, 1), 0x1'0001);
}

TEST(TensorSums, TheLowBitsOfATensorFloatAreIgnored) {
  const RowOfProduct row{
      "m16n8k8.row.col.f32.tf32.tf32.f32", 32, {single_of_one + 0x3fff}, {single_of_one}};
  EXPECT_EQ(row.bits_on("sm_80"), single_of_one + 0x2000);
}

TEST(TensorSums, AdaKeepsThirteenBitsOfEightBitProducts) {
  const RowOfProduct row{"m16n8k32.row.col.f32.e4m3.e4m3.f32", 8, {0x38}, {0x38}, 0x3a80'4000};
  // C is 2^-10 + 2^-19.
  EXPECT_EQ(row.bits_on("sm_89"), single_of_one + 0x2000);
  EXPECT_EQ(row.bits_on("sm_100"), single_of_one + 0x2010);
}

TEST(TensorSums, OnlyARuleThatIsNotProvedIsApproximateAndMoves) {
  const RowOfProduct row{.a = {0x3c01}, .b = {0x3c01}};
  const std::uint32_t exact = row.bits_on("sm_90");
  const ScopedVariable bias(variable::bias, "high");
  EXPECT_FALSE(row.on("sm_90").approximated);
  EXPECT_EQ(row.bits_on("sm_90"), exact);
  EXPECT_TRUE(row.on("sm_103").approximated);
  EXPECT_GT(row.bits_on("sm_103"), exact);
  EXPECT_LE(row.bits_on("sm_103"), exact + 18);
}

const std::string transposing = "movmatrix.sync.aligned.m8n8.trans.b16 %r0, %thread;";

TEST(WholeWarps, ThreadsMayComeOneAtATime) {
  const Words together = results_of(transposing, {64, 2});
  EXPECT_EQ(together.at(1), 8 | 12 << 16);
  for (const char* order : {"upward", "downward"}) {
    const ScopedVariable variable(variable::order, order);
    EXPECT_EQ(results_of(transposing, {64, 2}), together);
  }
}

TEST(WholeWarps, AWarpThatIsNotWholeIsAHazardAndOneThatSplitsHangs) {
  EXPECT_THAT(run(kernel(transposing), Words(40), {40}).hazard, HasSubstr("lacks some threads"));
  const std::string split =
      "setp.lt.u32 %p0, %thread, 7;\n@%p0 " + transposing + "\n@!%p0 " + transposing;
  EXPECT_EQ(run(kernel(split), Words(32), {32}).code, CUDA_ERROR_LAUNCH_TIMEOUT);
}

TEST(MatrixLoads, AreCheckedAsOtherLoadsAre) {
  const ScopedVariable hazards(variable::hazards, "1");
  const auto loading = [](const std::string& between, int offset) {
    return run(kernel(fmt::format(R"(.shared .align 16 .b8 tile[256];
        mov.u32 %r1, tile; mad.lo.u32 %r2, %thread, 4, %r1; st.shared.u32 [%r2], %thread;
        {}
        and.b32 %r2, %thread, 7; mad.lo.u32 %r2, %r2, 32, %r1;
        ldmatrix.sync.aligned.m8n8.x1.shared.b16 {{%r0}}, [%r2+{}];)",
                                  between, offset)),
               Words(64), {64});
  };
  EXPECT_EQ(loading("bar.sync 0;", 0).hazard, "");
  EXPECT_THAT(loading("", 0).hazard, HasSubstr("races with"));
  EXPECT_EQ(loading("bar.sync 0;", 8).code, CUDA_ERROR_MISALIGNED_ADDRESS);
  EXPECT_EQ(loading("bar.sync 0;", 32).code, CUDA_ERROR_ILLEGAL_ADDRESS);
}

TEST(MatrixLoads, PackedElementsGetAByteEach) {
  EXPECT_THAT(results_of(R"(.shared .align 16 .u32 row[4];
      st.shared.v4.u32 [row], {0x43214321, 0x43214321, 0, 0};
      ldmatrix.sync.aligned.m8n16.x1.shared.b8x16.b4x16_p64 {%r0}, [row];)",
                         {32}),
              Each(0x0403'0201));
}

/// Multiplies ones, which all threads have stored in `tile`.
Result multiplying_ones(const std::string& before_wait, const std::string& declarations,
                        unsigned shared_bytes = 0) {
  const ScopedVariable hazards(variable::hazards, "1");
  return run(kernel(fmt::format(R"(
      mov.u32 %r5, tile; mad.lo.u32 %r6, %tid.x, 4, %r5;
      st.shared.u32 [%r6], 0x3c003c00; bar.sync 0;
      bfe.u32 %r7, %r5, 4, 14; cvt.u64.u32 %rd0, %r7;
      wgmma.fence.sync.aligned;
      wgmma.mma_async.sync.aligned.m64n8k16.f32.f16.f16 {{%r0, %r1, %r2, %r3}}, %rd0, %rd0, 0, 1, 1, 0, 0;
      wgmma.commit_group.sync.aligned;
      {}
      wgmma.wait_group.sync.aligned 0;
      st.shared.u32 [%r6], 0;
      st.u32 [%mine], %r3;)",
                                before_wait),
                    declarations),
             Words(256), {128, 2, shared_bytes});
}

TEST(Warpgroups, OperandsMustStayUntilTheWait) {
  const std::string tile = ".shared .align 128 .b8 tile[512];";
  const Result sound = multiplying_ones("", tile);
  EXPECT_EQ(sound.hazard, "");
  EXPECT_THAT(sound.data, Each(std::bit_cast<std::uint32_t>(16.0F)));
  EXPECT_THAT(
      multiplying_ones("wgmma.wait_group.sync.aligned 1; st.shared.u32 [%r6], 1;", tile).hazard,
      HasSubstr("was written before the wait"));
}

TEST(Warpgroups, ADescriptorFindsItsVariableAmongOtherKernels) {
  for (const char* declarations :
       {".shared .b8 first[40000]; .shared .b8 second[40000]; .shared .align 128 .b8 tile[512];",
        ".extern .shared .align 128 .b8 tile[];"}) {
    const Result result = multiplying_ones("", declarations, 512);
    EXPECT_EQ(result.data, Words(256, std::bit_cast<std::uint32_t>(16.0F))) << result.message;
  }
}

}  // namespace
}  // namespace kerndiff::emulator::test
