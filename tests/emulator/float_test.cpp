// Float instructions against MPFR, and their rules for NaN, zero and subnormals by example.

#include <fmt/core.h>
#include <bit>
#include <numbers>
#include <span>

#include "tests/emulator/exact.hpp"
#include "tests/emulator/support.hpp"

namespace kerndiff::emulator::test {
namespace {

std::vector<Operands> random_operands(const Format& format) {
  std::mt19937_64 random(2);
  std::vector<Operands> operands(600);
  for (Operands& set : operands) {
    std::ranges::generate(set, [&] { return format.random_pattern(random); });
  }
  return operands;
}

bool same(double a, double b) {
  return (std::isnan(a) && std::isnan(b)) || (a == b && std::signbit(a) == std::signbit(b));
}

double flushed(double value) {
  return std::abs(value) < 0x1p-126 ? std::copysign(0.0, value) : value;
}

void expect_values(const std::string& code, const Format& from, const Format& to,
                   const std::function<double(const Operands&)>& model) {
  const std::vector<Operands> operands = random_operands(from);
  const std::vector<std::uint64_t> results = evaluate(code, operands);
  for (std::size_t index = 0; index < operands.size(); ++index) {
    const Operands& in = operands[index];
    ASSERT_PRED2(same, to.value(results[index]), model(in))
        << fmt::format("{} on {:#x}, {:#x}, {:#x}", code, in[0], in[1], in[2]);
  }
}

struct Arithmetic {
  std::string opcode;
  std::string operands;
  int (*exact)(mpfr_ptr, mpfr_srcptr, mpfr_srcptr, mpfr_srcptr, mpfr_rnd_t);

  double expected(const Format& format, mpfr_rnd_t mode, double a, double b, double c) const {
    return format.round(mode,
                        [&](mpfr_ptr d) { return exact(d, Real(a), Real(b), Real(c), mode); });
  }

  std::string code(const std::string& modifiers, const Format& format) const {
    return fmt::format("{}.{}.{} {}", opcode, modifiers, format.name,
                       fmt::format(fmt::runtime(operands), format.bits()));
  }
};

/// Halves have the first four.
const std::vector<Arithmetic> operations{
    {"add", "d{0}, a{0}, b{0}",
     [](auto d, auto a, auto b, auto, auto m) { return mpfr_add(d, a, b, m); }},
    {"sub", "d{0}, a{0}, b{0}",
     [](auto d, auto a, auto b, auto, auto m) { return mpfr_sub(d, a, b, m); }},
    {"mul", "d{0}, a{0}, b{0}",
     [](auto d, auto a, auto b, auto, auto m) { return mpfr_mul(d, a, b, m); }},
    {"fma", "d{0}, a{0}, b{0}, c{0}", mpfr_fma},
    {"div", "d{0}, a{0}, b{0}",
     [](auto d, auto a, auto b, auto, auto m) { return mpfr_div(d, a, b, m); }},
    {"rcp", "d{0}, a{0}",
     [](auto d, auto a, auto, auto, auto m) { return mpfr_ui_div(d, 1, a, m); }},
    {"sqrt", "d{0}, a{0}", [](auto d, auto a, auto, auto, auto m) { return mpfr_sqrt(d, a, m); }},
};

void expect_rounded(const Arithmetic& operation, const Mode& mode, const Format& format) {
  expect_values(operation.code(mode.name, format), format, format, [&](const Operands& in) {
    return operation.expected(format, mode.mpfr, format.value(in[0]), format.value(in[1]),
                              format.value(in[2]));
  });
}

TEST(Floats, ArithmeticIsCorrectlyRoundedInEveryMode) {
  for (const Arithmetic& operation : operations) {
    for (const Mode& mode : modes) {
      expect_rounded(operation, mode, f32);
      expect_rounded(operation, mode, f64);
    }
  }
}

TEST(Floats, HalfArithmeticIsCorrectlyRounded) {
  for (const Arithmetic& operation : std::span(operations).first(4)) {
    expect_rounded(operation, modes.front(), f16);
    expect_rounded(operation, modes.front(), bf16);
  }
}

TEST(Floats, FlushingAppliesToInputsAndResults) {
  for (const Arithmetic& operation : operations) {
    for (const Mode& mode : modes) {
      expect_values(operation.code(mode.name + ".ftz", f32), f32, f32, [&](const Operands& in) {
        const auto read = [&](std::size_t index) { return flushed(f32.value(in[index])); };
        return flushed(operation.expected(f32, mode.mpfr, read(0), read(1), read(2)));
      });
    }
  }
}

TEST(Floats, ComparisonsKnowAboutNan) {
  const std::vector<std::pair<std::string, std::function<bool(double, double)>>> relations{
      {"eq", std::equal_to()},
      {"lt", std::less()},
      {"le", std::less_equal()},
      {"gt", std::greater()},
      {"ge", std::greater_equal()},
      {"ne", [](double a, double b) { return std::islessgreater(a, b); }}};
  for (const Format& format : {f16, bf16, f32, f64}) {
    for (const auto& relation : relations) {
      for (const bool takes_nan : {false, true}) {
        const std::string code = fmt::format("set.{0}{1}.f32.{2} d32, a{3}, b{3}", relation.first,
                                             takes_nan ? "u" : "", format.name, format.bits());
        expect_values(code, format, f32, [&](const Operands& in) {
          const double a = format.value(in[0]);
          const double b = format.value(in[1]);
          return std::isunordered(a, b) ? takes_nan : relation.second(a, b);
        });
      }
    }
  }
}

TEST(Floats, MinimumAndMaximumAgreeWithMpfr) {
  for (const Format& format : {f16, bf16, f32, f64}) {
    for (const bool is_minimum : {true, false}) {
      const std::string code = fmt::format("{0}.{1} d{2}, a{2}, b{2}", is_minimum ? "min" : "max",
                                           format.name, format.bits());
      expect_values(code, format, format, [&](const Operands& in) {
        return format.round(MPFR_RNDN, [&](mpfr_ptr d) {
          return (is_minimum ? mpfr_min : mpfr_max)(d, Real(format.value(in[0])),
                                                    Real(format.value(in[1])), MPFR_RNDN);
        });
      });
    }
  }
}

TEST(Conversions, BetweenFloatsRoundOnce) {
  for (const Format& from : {f16, bf16, f32, f64}) {
    for (const Format& to : {f16, bf16, f32, f64}) {
      for (const Mode& mode : modes) {
        const bool to_integral = from.name == to.name;
        const std::string rounding =
            to.bits() > from.bits() ? "" : "." + mode.name + (to_integral ? "i" : "");
        const std::string code = fmt::format("cvt{}.{}.{} d{}, a{}", rounding, to.name, from.name,
                                             to.bits(), from.bits());
        expect_values(code, from, to, [&](const Operands& in) {
          return to.round(mode.mpfr, [&](mpfr_ptr d) {
            return (to_integral ? mpfr_rint : mpfr_set)(d, Real(from.value(in[0])), mode.mpfr);
          });
        });
      }
    }
  }
}

template <class Integer>
void expect_integer_conversions(const std::string& name, const Format& format, const Mode& mode) {
  constexpr int bits = std::max<int>(sizeof(Integer) * 8, 16);
  // The patterns of doubles serve as integers with long runs of zeros and ones.
  expect_values(
      fmt::format("cvt.{}.{}.{} d{}, a{}", mode.name, format.name, name, format.bits(), bits), f64,
      format, [&](const Operands& in) {
        const auto value = static_cast<Integer>(in[0]);
        return format.round(mode.mpfr, [&](mpfr_ptr d) {
          return std::is_signed_v<Integer> ? mpfr_set_sj(d, value, mode.mpfr)
                                           : mpfr_set_uj(d, value, mode.mpfr);
        });
      });

  const std::string code =
      fmt::format("cvt.{}i.{}.{} d{}, a{}", mode.name, name, format.name, bits, format.bits());
  const std::vector<Operands> operands = random_operands(format);
  const std::vector<std::uint64_t> results = evaluate(code, operands);
  using Limits = std::numeric_limits<Integer>;
  for (std::size_t index = 0; index < operands.size(); ++index) {
    const double value = format.value(operands[index][0]);
    // MPFR clamps to 64 bits, and gives 0 for NaN.
    __int128_t expected = std::is_signed_v<Integer>
                              ? __int128_t{mpfr_get_sj(Real(value), mode.mpfr)}
                              : mpfr_get_uj(Real(value), mode.mpfr);
    expected = std::clamp<__int128_t>(expected, Limits::min(), Limits::max());
    if (std::isnan(value) && (format.bits() == 64 || bits == 64)) {
      expected = __int128_t{1} << (sizeof(Integer) * 8 - 1);
    }
    ASSERT_EQ(static_cast<Integer>(results[index]), static_cast<Integer>(expected))
        << code << " on " << value;
  }
}

TEST(Conversions, BetweenFloatsAndIntegersRoundAndClamp) {
  for (const Format& format : {f16, bf16, f32, f64}) {
    for (const Mode& mode : modes) {
      expect_integer_conversions<std::uint8_t>("u8", format, mode);
      expect_integer_conversions<std::int16_t>("s16", format, mode);
      expect_integer_conversions<std::int32_t>("s32", format, mode);
      expect_integer_conversions<std::uint32_t>("u32", format, mode);
      expect_integer_conversions<std::int64_t>("s64", format, mode);
      expect_integer_conversions<std::uint64_t>("u64", format, mode);
    }
  }
}

TEST(Conversions, SeeTheLeastBitBesideATie) {
  expect_examples({
      {"cvt.rn.f32.u64 d32, a64", {0x8000'0080'0000'0001}, 0x5f00'0001},
      {"cvt.rn.f32.s64 d32, a64", {0xbfff'ffbf'ffff'ffff}, 0xde80'0001},
      {"cvt.rn.bf16.s64 d16, a64", {0x4040'0000'0000'0001}, 0x5e81},
      {"cvt.rn.bf16.u32 d16, a32", {0x8080'0001}, 0x4f01},
      {"cvt.rn.f16.f64 d16, a64", {0x3ff0'0200'0000'0001}, 0x3c01},
      {"cvt.rp.bf16.f64 d16, a64", {1}, 1},
      {"cvt.rm.f64.u64 d64, a64", {0}, 0},
  });
}

TEST(Conversions, ToEightBitFloatsRoundAndStayFinite) {
  // With one more exponent bit at the top, e4m3 is an ordinary format that is cut off at 448.
  const auto e4m3 = [](double value) {
    const int exponent = std::max(std::ilogb(value), -6) - 3;
    return std::ldexp(std::nearbyint(std::ldexp(value, -exponent)), exponent);
  };
  expect_values("cvt.rn.satfinite.e4m3x2.f32 %rs0, 0f00000000, a32; cvt.rn.f16x2.e4m3x2 d32, %rs0",
                f32, f16, [&](const Operands& in) {
                  const double value = std::clamp(f32.value(in[0]), -448.0, 448.0);
                  return std::isnormal(value) ? e4m3(value) : value;
                });
  expect_values("cvt.rn.satfinite.e5m2x2.f16x2 %rs0, a32; cvt.rn.f16x2.e5m2x2 d32, %rs0", f16, f16,
                [](const Operands& in) {
                  Real value(std::clamp(f16.value(in[0]), -57344.0, 57344.0));
                  return Format{"e5m2", 5, 2}.round(
                      MPFR_RNDN, [&](mpfr_ptr d) { return (mpfr_set)(d, value, MPFR_RNDN); });
                });
}

TEST(Floats, NansHaveTheCardsBits) {
  expect_examples({
      {"add.f32 d32, a32, b32", {0xffc0'1234, 0}, 0x7fff'ffff},
      {"neg.f32 d32, a32", {0x7fc0'1234}, 0x7fff'ffff},
      {"sub.f64 d64, a64, b64", {0, 0xfff0'0000'0000'1234}, 0xfff8'0000'0000'1234},
      {"abs.f64 d64, a64", {0xfff8'0000'0000'1234}, 0xfff8'0000'0000'1234},
      {"sqrt.rn.f64 d64, a64", {0xbff0'0000'0000'0000}, 0xfff8'0000'0000'0000},
      {"cvt.f64.f32 d64, a32", {0xff80'0001}, 0xfff8'0000'2000'0000},
      {"cvt.ftz.f64.f32 d64, a32", {0xff80'0001}, 0x7fff'ffff'e000'0000},
      {"cvt.rz.f32.f64 d32, a64", {0xfff0'0000'2000'0000}, 0xffc0'0001},
      {"cvt.f32.f16 d32, a16", {0xfc01}, 0x7fff'ffff},
      {"cvt.f32.bf16 d32, a16", {0xff81}, 0xff81'0000},
      {"min.NaN.f32 d32, a32, b32", {0x3f80'0000, 0xffc0'0000}, 0x7fff'ffff},
      {"min.f32 d32, a32, b32", {0x7fc0'0001, 0xffc0'0002}, 0x7fff'ffff},
      {"min.f64 d64, a64, b64",
       {0x7ff8'0000'0000'0123, 0xfff8'0000'0000'0456},
       0xfff8'0000'0000'0456},
      {"max.f64 d64, a64, b64",
       {0x7ff8'0000'0000'0123, 0x7ff0'0000'0000'0456},
       0x7ff8'0000'0000'0456},
  });
}

TEST(Floats, ModifiersAndPairs) {
  expect_examples({
      {"add.sat.f32 d32, a32, b32", {0x3f80'0000, 0x3f80'0000}, 0x3f80'0000},
      {"mul.sat.f32 d32, a32, b32", {0x8000'0000, 0x3f80'0000}, 0},
      {"cvt.sat.f32.f32 d32, a32", {0x7fc0'0000}, 0},
      {"copysign.f32 d32, a32, b32", {0x8000'0000, 0x4000'0000}, 0xc000'0000},
      {"max.xorsign.abs.f32 d32, a32, b32", {0xbf80'0000, 0x4000'0000}, 0xc000'0000},
      {"max.ftz.f32 d32, a32, b32", {1, 0x8000'0000}, 0},
      {"min.f32 d32, a32, b32, c32", {0x4000'0000, 0x4040'0000, 0x3f80'0000}, 0x3f80'0000},
      {"setp.eq.ftz.f32 dp, a32, b32", {1, 0x8000'0002}, 1},
      {"testp.normal.f32 dp, a32", {0x8000'0000}, 1},
      {"testp.subnormal.f64 dp, a64", {1}, 1},
      {"testp.finite.f32 dp, a32", {0x7f80'0000}, 0},
      {"cvt.rpi.ftz.s32.f32 d32, a32", {1}, 0},
      {"cvt.rna.tf32.f32 d32, a32", {0x3f80'1000}, 0x3f80'2000},
      {"cvt.rn.relu.f16x2.f32 d32, a32, b32", {0x4000'0000, 0xbf80'0000}, 0x4000'0000},
      {"cvt.rn.satfinite.f16.f32 d16, a32", {0xff80'0000}, 0xfbff},
      {"add.f16x2 d32, a32, b32", {0x3c00'4000, 0x3c00'3c00}, 0x4000'4200},
      {"add.ftz.f16 d16, a16, b16", {0x03ff, 0x0400}, 0x0400},
      {"fma.rn.relu.bf16x2 d32, a32, b32, c32",
       {0x4000'4000, 0x4000'c000, 0x3f80'3f80},
       0x40a0'0000},
      // In float, this fused result would round to a tie first, and then down.
      {"fma.rn.bf16 d16, a16, b16, c16", {0x3f88, 0x3f88, 0x0080}, 0x3f91},
      {"set.lt.u32.f16x2 d32, a32, b32", {0x3c00'4000, 0x4000'3c00}, 0xffff'0000},
      {"setp.lt.bf16x2 %p0|dp, a32, b32", {0x3f80'4000, 0x4000'3f80}, 1},
      {"mul.rn.f32x2 d64, a64, a64", {0x4000'0000'4040'0000}, 0x4080'0000'4110'0000},
      {"add.f32 d32, a32, -1.5e0", {0x4000'0000}, 0x3f00'0000},
  });
}

struct Limit {
  std::string code;
  double (*exact)(double);
  double low;
  double high;
  double relative;
  double absolute;
};

TEST(Approximations, StayWithinTheirDocumentedLimits) {
  constexpr double pi = std::numbers::pi;
  const std::vector<Limit> limits{
      {"rcp.approx.f32", [](double x) { return 1 / x; }, 0x1p-127, 0x1p127, 0x1p-23, 0x1p-149},
      {"sqrt.approx.f32", std::sqrt, 0x1p-149, 0x1p127, 0x1p-23, 0},
      {"rsqrt.approx.f32", [](double x) { return 1 / std::sqrt(x); }, 0x1p-149, 0x1p127,
       std::exp2(-22.9), 0},
      {"lg2.approx.f32", std::log2, 0x1p-149, 0x1p127, 0x1p-22, 0x1p-22},
      {"ex2.approx.f32", std::exp2, -149, -0x1p-30, 0x1p-22, 0x1p-148},
      {"ex2.approx.f32", std::exp2, 0x1p-30, 127, 0x1p-22, 0},
      {"sin.approx.f32", std::sin, 1, 2 * pi, 0, std::exp2(-20.5)},
      {"cos.approx.f32", std::cos, -2 * pi, -1, 0, std::exp2(-20.5)},
      {"sin.approx.f32", std::sin, 0x1p-10, 100 * pi, 0, std::exp2(-14.7)},
      {"tanh.approx.f32", std::tanh, 0x1p-140, 100, 0x1p-11, 0},
  };
  for (const Limit& limit : limits) {
    std::vector<Operands> operands(2000);
    for (std::size_t index = 0; index < operands.size(); ++index) {
      const double x =
          limit.low * std::pow(limit.high / limit.low, static_cast<double>(index) / 2000);
      operands[index] = {std::bit_cast<std::uint32_t>(static_cast<float>(x))};
    }
    const std::vector<std::uint64_t> results = evaluate(limit.code + " d32, a32", operands);
    for (std::size_t index = 0; index < operands.size(); ++index) {
      const double exact = limit.exact(f32.value(operands[index][0]));
      ASSERT_NEAR(f32.value(results[index]), exact,
                  std::max(limit.absolute, limit.relative * std::abs(exact)))
          << limit.code << " on " << f32.value(operands[index][0]);
    }
  }
}

TEST(Approximations, HandleSpecialInputs) {
  expect_examples({
      {"rcp.approx.ftz.f32 d32, a32", {0x7e80'0001}, 0},
      {"rcp.approx.f32 d32, a32", {0x8000'0000}, 0xff80'0000},
      {"rsqrt.approx.f32 d32, a32", {0x8000'0001}, 0x7fff'ffff},
      {"rsqrt.approx.ftz.f32 d32, a32", {0x8000'0001}, 0xff80'0000},
      {"lg2.approx.f32 d32, a32", {0}, 0xff80'0000},
      {"ex2.approx.f32 d32, a32", {0xff80'0000}, 0},
      {"sin.approx.f32 d32, a32", {0x8000'0000}, 0x8000'0000},
      {"cos.approx.f32 d32, a32", {0x7f7f'ffff}, 0x3f80'0000},
      {"cos.approx.f32 d32, a32", {0x7f80'0000}, 0x7fff'ffff},
      {"div.approx.f32 d32, a32, b32", {0x7e80'0000, 0x7e80'0001}, 0},
      {"div.full.f32 d32, a32, b32", {0x7e80'0000, 0x7f00'0000}, 0x3f00'0000},
      {"rcp.approx.ftz.f64 d64, a64", {0x4009'21fb'5444'2d18}, 0x3fd4'5f30'0000'0000},
      {"rcp.approx.ftz.f64 d64, a64", {0x7ff0'0000'0000'0001}, 0},
      {"rsqrt.approx.ftz.f64 d64, a64", {0x4008'0000'0000'0000}, 0x3fe2'79a7'0000'0000},
      {"rsqrt.approx.ftz.f64 d64, a64", {0xbff0'0000'0000'0000}, 0x7fff'ffff'0000'0000},
      {"rsqrt.approx.f64 d64, a64", {0x7ff0'0000'0000'0001}, 0x7ff8'0000'0000'0001},
      {"ex2.approx.f16x2 d32, a32", {0x4c00'4200}, 0x7c00'4800},
      {"tanh.approx.bf16 d16, a16", {0xff80}, 0xbf80},
  });
}

TEST(Approximations, CanBeMovedToEitherEndOfTheirLimits) {
  {
    const ScopedVariable end(variable::bias, "high");
    expect_examples({
        {"rcp.approx.f32 d32, a32", {0x4040'0000}, 0x3eaa'aaac},
        {"ex2.approx.f32 d32, a32", {0x3f00'0000}, 0x3fb5'04f5},
        {"lg2.approx.f32 d32, a32", {0x3f80'0000}, 0x3480'0000},
        {"cos.approx.f32 d32, a32", {0}, 0x3f80'0000},
        {"ex2.approx.f16 d16, a16", {0x3c00}, 0x4001},
        {"add.f16 d16, a16, a16", {0x3c00}, 0x4000},
    });
  }
  const ScopedVariable end(variable::bias, "low");
  expect_examples({
      {"rcp.approx.f32 d32, a32", {0x4040'0000}, 0x3eaa'aaaa},
      {"lg2.approx.f32 d32, a32", {0x3f00'0000}, 0xbf80'0002},
      {"ex2.approx.f32 d32, a32", {0xff80'0000}, 0},
      {"rcp.approx.ftz.f64 d64, a64", {0x4009'21fb'5444'2d18}, 0x3fd4'5f2f'0000'0000},
  });
}

TEST(Fusion, HappensOnRequestWhereAnAssemblerMayDoIt) {
  // The square is 1 + 2^-11 + 2^-24, and rounding it loses the last term.
  const Operands operands{0x3f80'0800, 0x3f80'1000};
  const std::string square = "mul.f32 %r1, a32, a32;";
  expect_examples({{square + "sub.f32 d32, %r1, b32", operands, 0}});
  const ScopedVariable fuse(variable::fuse, "1");
  expect_examples({
      {square + "sub.f32 d32, %r1, b32", operands, 0x3380'0000},
      {square + "sub.f32 d32, b32, %r1", operands, 0xb380'0000},
      {square + "add.f32 d32, %r1, 0fBF801000", operands, 0x3380'0000},
      {square + "sub.rn.f32 d32, %r1, b32", operands, 0},
      {square + "sub.f32 d32, %r1, b32; add.f32 %r2, %r1, c32", operands, 0x3380'0000},
      {square + "sub.f32 d32, %r1, b32; fma.rn.f32 %r2, a32, a32, %r1", operands, 0},
      {square + "next: sub.f32 d32, %r1, b32", operands, 0},
      {square + "mov.b32 a32, 0; sub.f32 d32, %r1, b32", operands, 0},
      {"{ mul.f16x2 %r1, a32, a32; } { sub.f16x2 d32, %r1, b32; }",
       {0x3c01'3c01, 0x3c02'3c02},
       0x0010'0010},
  });
}

TEST(Fusion, TakesInRoundingToNearestOnRequest) {
  const Operands operands{0x3f80'0800, 0x3f80'1000};
  const ScopedVariable fuse(variable::fuse, "1");
  const ScopedVariable rn(variable::rn, "ignored");
  expect_examples({{"mul.rn.f32 %r1, a32, a32; sub.rn.f32 d32, %r1, b32", operands, 0x3380'0000},
                   {"mul.rz.f32 %r1, a32, a32; sub.rn.f32 d32, %r1, b32", operands, 0}});
}

TEST(Fusion, IsReportedAsPossible) {
  EXPECT_TRUE(run(kernel("mul.f64 %rd1, %rd2, %rd2; add.f64 %rd0, %rd1, %rd3;"), {0}).fusable);
  EXPECT_FALSE(run(kernel("mul.rn.f64 %rd1, %rd2, %rd2; add.f64 %rd0, %rd1, %rd3;"), {0}).fusable);
}

TEST(Approximations, AreReportedOnlyWhenExecuted) {
  const auto approximated = [](const std::string& guard) {
    return run(kernel("setp.eq.u32 %p0, 0, 0; " + guard + " ex2.approx.f32 %r0, 0f3f800000;"), {0})
        .approximated;
  };
  EXPECT_TRUE(approximated("@%p0"));
  EXPECT_FALSE(approximated("@!%p0"));
}

}  // namespace
}  // namespace kerndiff::emulator::test
