// The stand-in unit against MPFR, bit for bit.

#include <fmt/core.h>
#include <bit>

#include "tests/emulator/exact.hpp"
#include "tests/emulator/support.hpp"

namespace kerndiff::emulator::test {
namespace {

using Exact = int (*)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);
using Model = std::function<double(double)>;

double rounded(const Format& format, Exact exact, double x, mpfr_rnd_t mode = MPFR_RNDN) {
  return format.round(mode, [&](mpfr_ptr result) { return exact(result, Real(x), mode); });
}

double flush(double value, double smallest_normal = 0x1p-126) {
  return std::abs(value) < smallest_normal ? std::copysign(0.0, value) : value;
}

int reciprocal(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return mpfr_ui_div(result, 1, x, mode);
}

/// MPFR gives a positive infinity for either zero.
int reciprocal_root(mpfr_ptr result, mpfr_srcptr x, mpfr_rnd_t mode) {
  return (mpfr_zero_p(x) ? reciprocal : mpfr_rec_sqrt)(result, x, mode);
}

/// Patterns of every kind, and those on each side of where some function changes its way.
std::vector<Operands> floats() {
  std::mt19937_64 random(3);
  std::vector<Operands> operands(6000);
  std::ranges::generate(operands, [&] { return Operands{f32.random_pattern(random)}; });
  for (const float edge : {0x1p-126F, 0x1p-25F, 0x1p-24F, 0.5F, 0.70710678F, 1.0F, 1.5707964F,
                           3.1415927F, 9.01F, 10.0F, 126.0F, 128.0F, 150.0F, 256.0F, 0x1p126F}) {
    for (const std::uint32_t step : {-1, 0, 1}) {
      operands.push_back({std::bit_cast<std::uint32_t>(edge) + step});
      operands.push_back({std::bit_cast<std::uint32_t>(-edge) + step});
    }
  }
  return operands;
}

void expect_model(const std::string& instruction, const Format& format,
                  const std::vector<Operands>& operands, const Model& model) {
  const std::vector<std::uint64_t> results = evaluate(
      fmt::format("{0}.{1} d{2}, a{2}", instruction, format.name, format.bits()), operands);
  for (std::size_t index = 0; index < operands.size(); ++index) {
    const double x = format.value(operands[index][0]);
    const double result = format.value(results[index]);
    const double expected = model(x);
    ASSERT_TRUE(std::isnan(expected)
                    ? std::isnan(result)
                    : result == expected && std::signbit(result) == std::signbit(expected))
        << fmt::format("{}.{} of {:a} is {:a}, not {:a}", instruction, format.name, x, result,
                       expected);
  }
}

TEST(SpecialFunctions, AreTheNearestFloats) {
  const std::vector<std::pair<std::string, Exact>> functions{{"rcp", reciprocal},
                                                             {"sqrt", mpfr_sqrt},
                                                             {"rsqrt", reciprocal_root},
                                                             {"ex2", mpfr_exp2},
                                                             {"lg2", mpfr_log2}};
  for (const auto& function : functions) {
    expect_model(function.first + ".approx.ftz", f32, floats(),
                 [&](double x) { return flush(rounded(f32, function.second, flush(x))); });
  }
  expect_model("tanh.approx", f32, floats(), [](double x) { return rounded(f32, mpfr_tanh, x); });
}

TEST(SpecialFunctions, TakeAnglesInTurnsThatAreRoundedTowardZero) {
  const auto half_turns = [](double x) {
    return 2 * flush(f32.round(MPFR_RNDZ, [&](mpfr_ptr turns) {
             return mpfr_mul_d(turns, Real(x), 0.15915494F, MPFR_RNDZ);
           }));
  };
  expect_model("sin.approx", f32, floats(), [&](double x) {
    const double angle = half_turns(x);
    return std::abs(std::fmod(angle, 2)) == 1 ? 0 : rounded(f32, mpfr_sinpi, angle);
  });
  expect_model("cos.approx", f32, floats(),
               [&](double x) { return rounded(f32, mpfr_cospi, half_turns(x)); });
}

TEST(SpecialFunctions, AreScaledAroundSubnormals) {
  const auto single = [](double value) { return double{static_cast<float>(value)}; };
  expect_model("sqrt.approx", f32, floats(), [](double x) { return rounded(f32, mpfr_sqrt, x); });
  expect_model("rsqrt.approx", f32, floats(),
               [](double x) { return rounded(f32, reciprocal_root, x); });
  expect_model("lg2.approx", f32, floats(), [&](double x) {
    return flush(x) == x ? rounded(f32, mpfr_log2, x)
                         : single(rounded(f32, mpfr_log2, x * 0x1p24) - 24);
  });
  expect_model("ex2.approx", f32, floats(), [&](double x) {
    const double root = flush(rounded(f32, mpfr_exp2, x / 2));
    return x < -126 ? single(root * root) : rounded(f32, mpfr_exp2, x);
  });
}

TEST(SpecialFunctions, OfHalvesAreTruncatedFloats) {
  std::vector<Operands> operands;
  for (std::uint64_t bits = 0; bits < 0x10000; bits += bits % 0x80 == 0 ? 1 : 0x7f) {
    operands.push_back({bits});
    operands.push_back({bits ^ 0x5b});
  }
  for (const Format& format : {f16, bf16}) {
    const bool flushes = format.name == bf16.name;
    const auto truncated = [&](double value) {
      return rounded(format, mpfr_set, value, MPFR_RNDZ);
    };
    expect_model("tanh.approx", format, operands,
                 [&](double x) { return truncated(rounded(f32, mpfr_tanh, x)); });
    expect_model(flushes ? "ex2.approx.ftz" : "ex2.approx", format, operands, [&](double x) {
      const double power = rounded(f32, mpfr_exp2, flush(x, 0x1p-23));
      return x >= format.max_exponent() ? HUGE_VAL : truncated(flush(power));
    });
  }
}

TEST(SpecialFunctions, SeedDoublesWithTheTopOfAFloat) {
  std::mt19937_64 random(4);
  std::vector<Operands> operands(3000);
  std::ranges::generate(operands, [&] { return Operands{f64.random_pattern(random) >> 32 << 32}; });
  const auto seed = [](Exact exact) {
    return [exact](double x) {
      Real result(0, 24);
      exact(result, Real(flush(x, 0x1p-1022)), MPFR_RNDN);
      mpfr_prec_round(result, 21, MPFR_RNDZ);
      return flush(mpfr_get_d(result, MPFR_RNDZ), 0x1p-1022);
    };
  };
  expect_model("rcp.approx.ftz", f64, operands, seed(reciprocal));
  expect_model("rsqrt.approx.ftz", f64, operands, seed(reciprocal_root));
}

}  // namespace
}  // namespace kerndiff::emulator::test
