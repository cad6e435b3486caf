// Packed integers, mixed precision, the tiniest floats and other late additions to PTX. The
// expected values are worked out from the manual.

#include <fmt/core.h>
#include <bit>
#include <cmath>

#include "tests/emulator/support.hpp"

namespace kerndiff::emulator::test {
namespace {

std::uint64_t single_bits(double value) {
  return std::bit_cast<std::uint32_t>(static_cast<float>(value));
}

TEST(PackedIntegers, EachPartWrapsOrSaturatesByItself) {
  constexpr Operands bytes{0x7f80'ff01, 0x01ff'0202};
  expect_examples({
      {"add.u8x4 d32, a32, b32", bytes, 0x807f'0103},
      {"add.sat.u8x4 d32, a32, b32", bytes, 0x80ff'ff03},
      {"add.s8x4.sat d32, a32, b32", bytes, 0x7f80'0103},
      {"sub.s8x4 d32, a32, b32", bytes, 0x7e81'fdff},
      {"sub.sat.u8x4 d32, a32, b32", bytes, 0x7e00'fd00},
      {"sub.sat.s8x4 d32, a32, b32", {0x7f80'0005, 0xff01'8007}, 0x7f80'7ffe},
      {"neg.s8x4 d32, a32", bytes, 0x8180'01ff},
      {"min.u8x4 d32, a32, b32", bytes, 0x0180'0201},
      {"min.s8x4 d32, a32, b32", bytes, 0x0180'ff01},
      {"min.relu.s8x4 d32, a32, b32", bytes, 0x0100'0001},
      {"max.u8x4 d32, a32, b32", bytes, 0x7fff'ff02},
      {"max.s8x4 d32, a32, b32", bytes, 0x7fff'0202},
      {"max.relu.s8x4 d32, a32, b32", bytes, 0x7f00'0202},
      {"add.sat.s16x2 d32, a32, b32", {0x7fff'8000, 0x0001'ffff}, 0x7fff'8000},
      {"add.sat.u16x2 d32, a32, b32", {0x7fff'8000, 0x0001'ffff}, 0x8000'ffff},
      {"add.sat.u32 d32, a32, b32", {0xffff'fffe, 2}, 0xffff'ffff},
      {"add.sat.u32 d32, a32, b32", {0x7fff'ffff, 2}, 0x8000'0001},
      {"cvt.pack.sat.u4.s32.b32 d32, a32, b32, c32", {16, 0xffff'ffff, 0xff12'3456}, 0x1234'56f0},
      {"cvt.pack.sat.s4.s32.b32 d32, a32, b32, c32", {0xffff'fff0, 9, 1}, 0x187},
      {"cvt.pack.sat.u2.s32.b32 d32, a32, b32, c32", {7, 2, 5}, 0x5e},
      {"cvt.pack.sat.s2.s32.b32 d32, a32, b32, c32", {7, 0xffff'fff0, 5}, 0x56},
  });
}

TEST(MixedPrecision, WidensTheHalvesAndRoundsOnce) {
  expect_examples({
      {"add.f32.f16 d32, a16, b32", {0x3e00, single_bits(2)}, single_bits(3.5)},
      {"add.f32.f16 d32, a16, b32", {1, single_bits(1)}, single_bits(1)},
      {"add.rp.f32.f16 d32, a16, b32", {1, single_bits(1)}, single_bits(1 + 0x1p-23)},
      {"add.f32.bf16 d32, a16, b32", {1, 1}, 0x1'0001},
      {"add.f32.f16 d32, a16, b32", {0xfe01, 0}, 0x7fff'ffff},
      {"sub.f32.bf16 d32, a16, b32", {0x3fc0, single_bits(2)}, single_bits(-0.5)},
      {"sub.rz.f32.bf16.sat d32, a16, b32", {0x3fc0, single_bits(2)}, 0},
      {"fma.rn.f32.f16 d32, a16, b16, c32",
       {0x3c01, 0x3c01, single_bits(-1)},
       single_bits(0x1p-9 + 0x1p-20)},
      // The product alone would overflow.
      {"fma.rn.f32.bf16 d32, a16, b16, c32",
       {0x7f00, 0x4000, single_bits(-0x1p127)},
       single_bits(0x1p127)},
  });
}

TEST(DoubleReciprocals, AreNeverFlushed) {
  expect_examples({{"rcp.rn.ftz.f64 d64, a64", {0x7fe0'0000'0000'0000}, 0x0008'0000'0000'0000}});
}

TEST(TruthTables, CanAlsoSetAPredicate) {
  expect_examples({
      {"lop3.or.b32 d32|%p0, a32, b32, c32, 0x80, ep", {7, 6, 12}, 4},
      {"lop3.or.b32 _|dp, a32, b32, c32, 0x80, ep", {7, 6, 12, 0}, 1},
      {"lop3.or.b32 _|dp, a32, b32, c32, 0x80, ep", {7, 6, 8, 0}, 0},
      {"lop3.or.b32 _|dp, a32, b32, c32, 0x80, ep", {7, 6, 8, 1}, 1},
      {"lop3.and.b32 _|dp, a32, b32, c32, 0x80, ep", {7, 6, 12, 1}, 1},
      {"lop3.and.b32 _|dp, a32, b32, c32, 0x80, !ep", {7, 6, 12, 1}, 0},
      {"lop3.and.b32 _|dp, a32, b32, c32, 0x80, ep", {7, 6, 8, 1}, 0},
  });
}

TEST(FloatReductions, PassOverNansUnlessToldNotTo) {
  // The lanes hold -20 to 11, except that lane 3 has a NaN.
  const auto reduced = [](const std::string& form, const std::string& change = "") {
    return results_of(fmt::format(R"(sub.s32 %r1, %thread, 20; cvt.rn.f32.s32 %r1, %r1;
        setp.eq.u32 %p0, %thread, 3; @%p0 mov.b32 %r1, 0xffc00001; {}
        redux.sync.{}.f32 %r0, %r1, -1;)",
                                  change, form),
                      {32})
        .at(7);
  };
  EXPECT_EQ(reduced("min"), single_bits(-20));
  EXPECT_EQ(reduced("max"), single_bits(11));
  EXPECT_EQ(reduced("min.abs"), 0);
  EXPECT_EQ(reduced("max.abs"), single_bits(20));
  EXPECT_EQ(reduced("max.NaN"), 0x7fff'ffff);
  EXPECT_EQ(reduced("min.abs.NaN", "@%p0 mov.b32 %r1, 1;"), 0);
  EXPECT_EQ(reduced("min", "mov.b32 %r1, 0xffc00001;"), 0x7fff'ffff);
  EXPECT_EQ(reduced("min", "selp.b32 %r1, 0x80000000, 0, %p0;"), 0x8000'0000);
}

TEST(OutOfBounds, OnlyItsOwnNanGivesZero) {
  expect_examples({
      {"fma.rn.oob.f16x2 d32, a32, b32, c32", {0x7ff7'4000, 0x3c00'4000, 0x3c00'3c00}, 0x4500},
      {"fma.rn.oob.bf16x2 d32, a32, b32, c32", {0x4000'4000, 0x4000'7ff7, 0}, 0x4080'0000},
      {"fma.rn.oob.relu.f16 d16, a16, b16, c16", {0x7fff, 0x3c00, 0}, 0x7fff},
  });
}

struct TinyFormat {
  std::string name;
  unsigned exponent_bits;
  unsigned fraction_bits;
  unsigned stride;

  unsigned sign() const { return 1U << (exponent_bits + fraction_bits); }

  double magnitude(unsigned code) const {
    const int bias = (1 << (exponent_bits - 1)) - 1;
    const auto field = static_cast<int>(code >> fraction_bits);
    const double fraction =
        std::ldexp(code % (1U << fraction_bits), -static_cast<int>(fraction_bits));
    return field == 0 ? std::ldexp(fraction, 1 - bias) : std::ldexp(1 + fraction, field - bias);
  }
};

TEST(TinyFloats, EveryValueAndEveryTieConverts) {
  for (const TinyFormat& format : {TinyFormat{"e2m1x2", 2, 1, 4}, TinyFormat{"e2m3x2", 2, 3, 8},
                                   TinyFormat{"e3m2x2", 3, 2, 8}}) {
    std::vector<Operands> floats;
    std::vector<std::uint64_t> rounded;
    std::vector<Operands> codes;
    std::vector<std::uint64_t> values;
    for (unsigned code = 0; code < format.sign(); ++code) {
      const double value = format.magnitude(code);
      const double tie = (value + format.magnitude(code + 1)) / 2;
      const unsigned next = std::min(code + 1, format.sign() - 1);
      floats.push_back({single_bits(-value), single_bits(tie)});
      rounded.push_back((format.sign() | code) << format.stride | (code % 2 == 0 ? code : next));
      floats.push_back({single_bits(tie) + 1, single_bits(tie) - 1});
      rounded.push_back(next << format.stride | code);
      codes.push_back({(format.sign() | code) << format.stride | next});
      values.push_back(single_bits(-value) << 32 | single_bits(format.magnitude(next)));
    }
    EXPECT_EQ(evaluate("cvt.rn.satfinite." + format.name + ".f32 d16, a32, b32", floats), rounded);
    EXPECT_EQ(evaluate("cvt.rn.f16x2." + format.name + R"( %r0, a16; mov.b32 {%rs0, %rs1}, %r0;
                  cvt.f32.f16 %r0, %rs0; cvt.f32.f16 %r1, %rs1; mov.b64 d64, {%r0, %r1})",
                       codes),
              values);
  }
}

TEST(TinyFloats, HaveNeitherNansNorInfinities) {
  expect_examples({
      {"cvt.rn.satfinite.e2m1x2.f32 d16, a32, b32", {0xffc0'0000, 0xff80'0000}, 0x7f},
      {"cvt.rn.satfinite.e3m2x2.f32 d16, a32, b32", {0xffc0'0000, 0xff80'0000}, 0x1f3f},
      {"cvt.rn.satfinite.relu.e2m3x2.f32 d16, a32, b32", {single_bits(1), 0xff80'0000}, 0x0800},
      {"cvt.rn.satfinite.e2m1x2.f16x2 d16, a32", {0x4200'b800}, 0x59},
      {"cvt.rn.relu.f16x2.e2m1x2 d32, a16", {0x7f}, 0x4600'0000},
  });
}

TEST(Scales, AreThePowerOfTwoBelowOrAboveAMagnitude) {
  expect_examples({
      {"cvt.rz.ue8m0x2.f32 d16, a32, b32", {single_bits(-3), single_bits(1)}, 0x807f},
      {"cvt.rp.ue8m0x2.f32 d16, a32, b32", {single_bits(-3), single_bits(1)}, 0x817f},
      {"cvt.rp.ue8m0x2.f32 d16, a32, b32", {0x0040'0000, 0x0040'0001}, 0x0001},
      {"cvt.rp.ue8m0x2.f32 d16, a32, b32", {0x7f00'0001, 0}, 0xff00},
      {"cvt.rp.satfinite.ue8m0x2.f32 d16, a32, b32", {0x7f00'0001, 0x7fc0'0000}, 0xfeff},
      {"cvt.rz.satfinite.ue8m0x2.bf16x2 d16, a32", {0xff80'3f7f}, 0xfe7e},
      {"cvt.rn.bf16x2.ue8m0x2 d32, a16", {0x7f00}, 0x3f80'0040},
      {"cvt.rn.bf16x2.ue8m0x2 d32, a16", {0xfeff}, 0x7f00'7fff},
  });
}

TEST(StochasticRounding, GoesOutwardWhenTheRandomBitsCarry) {
  const std::string to_f16 = "cvt.rs.f16x2.f32 d32, a32, b32, c32";
  expect_examples({
      {to_f16, {0x3f80'0800, 0x3f80'0800, 0x1800'17ff}, 0x3c01'3c00},
      {to_f16, {0xbf80'0001, 0x8000'0000, 0x1fff'1fff}, 0xbc01'8000},
      {to_f16, {single_bits(0x1.8p-24), single_bits(0x1.8p-24), 0x0fff'1000}, 0x0001'0002},
      {to_f16, {single_bits(65505), single_bits(65505), 0x1fff'0000}, 0x7c00'7bff},
      {"cvt.rs.satfinite.f16x2.f32 d32, a32, b32, c32", {0xff80'0000, 0xffc0'0000}, 0xfbff'7fff},
      {"cvt.rs.bf16x2.f32 d32, a32, b32, c32",
       {0x3f80'4000, 0x3f80'4000, 0xbfff'c000},
       0x3f80'3f81},
      {"cvt.rs.relu.bf16x2.f32 d32, a32, b32, c32", {0xbf80'0000, 1, 0xffff'ffff}, 1},
  });
}

TEST(VectorAtomics, TakeTheExtremumOfEachHalf) {
  const Result result = run(kernel(R"(mov.b16 %rs0, 0x4000; mov.b16 %rs1, 0x8000;
      atom.global.v2.f16.max.noftz {%rs2, %rs3}, [%data], {%rs0, %rs1};
      st.v2.b16 [%data+4], {%rs2, %rs3};
      mov.b32 %r0, 0x7fc08000; mov.b32 %r1, 0xbf804000;
      red.global.v2.bf16x2.min.noftz [%data+8], {%r0, %r1};)"),
                            {0x7e00'3c00, 0, 0x3f80'0000, 0xc000'4040});
  EXPECT_EQ(result.data, (Words{0x8000'4000, 0x7e00'3c00, 0x3f80'8000, 0xc000'4000}));
}

TEST(WideAtomics, CompareAndReplaceAllFourWords) {
  const auto after = [](const std::string& instruction, std::uint64_t high) {
    return run(kernel(fmt::format(R"(.reg .b128 given, fresh;
        mov.b64 %rd0, 0x200000001; mov.b64 %rd1, {}; mov.b128 given, {{%rd0, %rd1}};
        ld.b128 fresh, [%data+16]; {}; st.b128 [%data+16], given;)",
                                  high, instruction)),
               {1, 2, 3, 4, 5, 6, 7, 8})
        .data;
  };
  const std::string swap = "atom.cas.b128 given, [%data], given, fresh";
  EXPECT_EQ(after(swap, 0x4'0000'0003), (Words{5, 6, 7, 8, 1, 2, 3, 4}));
  EXPECT_EQ(after(swap, 0x9'0000'0003), (Words{1, 2, 3, 4, 1, 2, 3, 4}));
  EXPECT_EQ(after("atom.global.exch.b128 given, [%data], fresh", 0),
            (Words{5, 6, 7, 8, 1, 2, 3, 4}));
  EXPECT_EQ(run(kernel(".reg .b128 q; atom.exch.b128 q, [%data+8], q;"), Words(8)).code,
            CUDA_ERROR_MISALIGNED_ADDRESS);
}

TEST(WideAtomics, RaceWithPlainAccessesButNotWithEachOther) {
  const ScopedVariable looks(variable::hazards, "1");
  const std::string swap = R"(.reg .b128 q; cvt.u64.u32 %rd0, %thread; mov.b128 q, {%rd0, %rd0};
      atom.exch.b128 q, [%data], q;)";
  EXPECT_EQ(run(kernel(swap), Words(4), {64}).hazard, "");
  EXPECT_THAT(run(kernel(swap + "st.u32 [%data+12], 9;"), Words(4), {64}).hazard,
              testing::HasSubstr("races"));
}

TEST(SpecialRegisters, CountSharedMemoryInUnitsOfAllocation) {
  EXPECT_EQ(
      results_of(".shared .b8 tile[100]; st.shared.b8 [tile], 0; mov.u32 %r0, %total_smem_size;",
                 {.shared_bytes = 29}),
      Words{256});
  EXPECT_EQ(results_of("setmaxnreg.dec.sync.aligned.u32 40; mov.u32 %r0, %total_smem_size;"),
            Words{0});
}

TEST(SpecialRegisters, HaveTheUpperHalvesOfTheClocks) {
  const ScopedVariable late_clock(variable::open, "2");
  for (const std::string clock : {"%clock_hi", "%globaltimer_hi"}) {
    const Words words =
        results_of("mov.u64 %rd0, %clock64; mov.b64 {_, %r0}, %rd0; mov.u32 %r1, " + clock +
                   "; setp.eq.u32 %p0, %r0, %r1; selp.u32 %r0, %r0, 0, %p0;");
    EXPECT_THAT(words, testing::ElementsAre(testing::Gt(0))) << clock;
  }
}

TEST(SpecialRegisters, NumberEachGridAnew) {
  const ScopedContext keeps_the_count;
  const std::string code = kernel("mov.u64 %rd0, %gridid; st.u32 [%mine], %rd0;");
  const Result first = run(code, Words(2), {1, 2});
  EXPECT_EQ(first.unspecified, "a read of the grid's number");
  EXPECT_EQ(first.data.at(1), first.data.at(0));
  EXPECT_EQ(run(code, {0}).data, Words{first.data[0] + 1});
}

}  // namespace
}  // namespace kerndiff::emulator::test
