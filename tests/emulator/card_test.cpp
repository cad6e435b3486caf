// Where the manual leaves room, or a card departs from it: results that other projects recorded.

#include <bit>
#include <cmath>

#include "tests/emulator/support.hpp"

namespace kerndiff::emulator::test {
namespace {

TEST(LikeACard, NarrowedNansKeepTheirLeadingBits) {
  expect_examples({
      {"cvt.rna.tf32.f32 d32, a32", {0xff80'0001}, 0xff80'0000},
      {"cvt.rna.tf32.f32 d32, a32", {0x7fc0'ff80}, 0x7fc0'e000},
      {"cvt.rna.tf32.f32 d32, a32", {0xff7f'f000}, 0xff80'0000},
      {"cvt.rn.f16.f64 d16, a64", {0x7ffa'8ae4'66fb'e7eb}, 0x7ea2},
      {"cvt.rz.f16.f64 d16, a64", {0xffff'ffff'35b7'872f}, 0xffff},
  });
}

TEST(LikeACard, OfSeveralDoubleNansTheSecondWins) {
  constexpr std::uint64_t a = 0x7ff8'0000'0000'0123;
  constexpr std::uint64_t b = 0xfff8'0000'0000'0456;
  constexpr std::uint64_t c = 0x7ff8'0000'0000'0789;
  expect_examples({
      {"add.rn.f64 d64, a64, b64", {a, b}, b},
      {"mul.rn.f64 d64, a64, b64", {a, b}, b},
      {"fma.rn.f64 d64, a64, b64, c64", {a, b, c}, b},
      {"fma.rn.f64 d64, a64, b64, c64", {a, 0, c}, c},
      {"fma.rn.f64 d64, a64, b64, c64", {a, 0, 0}, a},
  });
}

TEST(LikeACard, AReciprocalIsFlushedBeforeItIsRounded) {
  expect_examples({
      {"rcp.rp.ftz.f32 d32, a32", {0x7e80'0001}, 0},
      {"rcp.rm.ftz.f32 d32, a32", {0xfe80'0001}, 0x8000'0000},
      {"rcp.rp.ftz.f32 d32, a32", {0x7e80'0000}, 0x0080'0000},
      {"rcp.rp.f32 d32, a32", {0x7e80'0001}, 0x0080'0000},
  });
}

TEST(LikeACard, ATinyPowerOfTwoIsOne) {
  expect_examples({
      {"ex2.approx.f16 d16, a16", {0x8001}, 0x3c00},
      {"ex2.approx.f16 d16, a16", {0x8002}, 0x3bff},
      {"ex2.approx.ftz.bf16 d16, a16", {0xb339}, 0x3f80},
  });
}

TEST(LikeACard, ADoubleReciprocalRootIsOneCorrectionOfItsSeed) {
  const std::string code = "rsqrt.approx.f64 d64, a64";
  expect_examples({
      {code, {0x000f'ffff'ffff'ffff}, 0x5fe0'0000'0000'0001},
      {code, {0x3ff0'0000'0000'0001}, 0x3fef'ffff'ffff'ffff},
      {code, {0x8000'0000'0000'0000}, 0xfff0'0000'0000'0000},
      {code, {0x7ff0'0000'0000'0000}, 0},
      {code, {0x8000'0000'0000'0001}, 0xfff8'0000'0000'0000},
      {code, {0xfff0'0000'0000'0000}, 0xfff8'0000'0000'0000},
  });
  std::vector<Operands> operands;
  for (std::uint64_t bits = 1; bits < 0x7ff0'0000'0000'0000; bits += 0x0007'1234'5678'9abd) {
    operands.push_back({bits});
  }
  const std::vector<std::uint64_t> roots = evaluate(code, operands);
  for (std::size_t index = 0; index < operands.size(); ++index) {
    const long double x = std::bit_cast<double>(operands[index][0]);
    const auto nearest = std::bit_cast<std::uint64_t>(static_cast<double>(1 / std::sqrt(x)));
    ASSERT_LE(roots[index] - nearest + 1, 2) << x;
  }
}

}  // namespace
}  // namespace kerndiff::emulator::test
