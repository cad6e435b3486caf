#include "reference/exact/functions.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <bit>
#include <cfloat>
#include <climits>
#include <cmath>
#include <random>
#include <vector>

#include "reference/exact/rounding.hpp"

namespace kerndiff {
namespace {

using Numbers = std::vector<double>;

constexpr double infinity = INFINITY;
constexpr double tiny = DBL_TRUE_MIN;

/// Where functions have their poles, zeros and limits.
const Numbers landmarks{0,  -0.0, 0.5,   -0.5,   1,    -1,    1.5,      2,         -2,  2.5,
                        -3, 750,  1e300, -1e300, tiny, -tiny, infinity, -infinity, NAN, DBL_MAX};

Enclosure enclose(const Arithmetic& arithmetic, std::string_view name, const Numbers& operands) {
  std::vector<Enclosure> points;
  for (const double operand : operands) {
    points.push_back(Enclosure::of_double(operand));
  }
  return arithmetic.apply(*find_function(name), points);
}

double compute(std::string_view name, const Numbers& operands, ScalarType type = ScalarType::f64,
               mpfr_rnd_t direction = MPFR_RNDN) {
  return with_enough_precision(type,
                               [&](const Arithmetic& arithmetic) {
                                 return round_to_float(arithmetic,
                                                       enclose(arithmetic, name, operands), type,
                                                       direction);
                               })
      .value();
}

/// Zeros and infinities must match in sign, and other numbers to within the steps given.
testing::AssertionResult gives(std::string_view name, const Numbers& operands, double wanted,
                               std::int64_t steps = 0) {
  const double got = compute(name, operands);
  const bool agree = std::isnan(wanted)
                         ? std::isnan(got)
                         : std::signbit(got) == std::signbit(wanted) &&
                               std::abs(std::bit_cast<std::int64_t>(got) -
                                        std::bit_cast<std::int64_t>(wanted)) <= steps;
  return testing::AssertionResult(agree)
         << fmt::format("{}({}) is {}, not {}", name, fmt::join(operands, ", "), got, wanted);
}

/// The landmarks, and seeded numbers of moderate size.
Numbers samples(std::size_t count) {
  Numbers numbers = landmarks;
  std::mt19937_64 random(1);
  while (numbers.size() < count) {
    const auto fraction = static_cast<double>(static_cast<std::int64_t>(random())) * 0x1p-63;
    numbers.push_back(std::ldexp(fraction, static_cast<int>(random() % 12) - 5));
  }
  return numbers;
}

// The C library's long double functions are a second opinion with bits to spare.

TEST(Functions, OfOneOperandAgreeWithTheCLibrary) {
  const std::vector<std::pair<std::string_view, long double (*)(long double)>> functions{
      {"sqrt", sqrtl},   {"cbrt", cbrtl},     {"exp", expl},       {"exp2", exp2l},
      {"exp10", exp10l}, {"expm1", expm1l},   {"log", logl},       {"log2", log2l},
      {"log10", log10l}, {"log1p", log1pl},   {"sin", sinl},       {"cos", cosl},
      {"tan", tanl},     {"asin", asinl},     {"acos", acosl},     {"atan", atanl},
      {"sinh", sinhl},   {"cosh", coshl},     {"tanh", tanhl},     {"asinh", asinhl},
      {"acosh", acoshl}, {"atanh", atanhl},   {"erf", erfl},       {"erfc", erfcl},
      {"j0", j0l},       {"j1", j1l},         {"y0", y0l},         {"y1", y1l},
      {"ceil", ceill},   {"floor", floorl},   {"trunc", truncl},   {"round", roundl},
      {"rint", rintl},   {"tgamma", tgammal}, {"lgamma", lgammal}, {"nearbyint", nearbyintl},
      {"logb", logbl},   {"fabs", fabsl}};
  for (const auto& [name, function] : functions) {
    for (const double x : samples(100)) {
      EXPECT_TRUE(gives(name, {x}, static_cast<double>(function(x)), 1));
    }
  }
}

TEST(Functions, OfTwoOperandsAgreeWithTheCLibrary) {
  using Binary = long double (*)(long double, long double);
  const std::vector<std::pair<std::string_view, Binary>> functions{
      {"pow", powl},   {"atan2", atan2l},       {"hypot", hypotl},        {"fmod", fmodl},
      {"fdim", fdiml}, {"copysign", copysignl}, {"remainder", remainderl}};
  for (const double x : samples(30)) {
    for (const double y : samples(30)) {
      for (const auto& [name, function] : functions) {
        EXPECT_TRUE(gives(name, {x, y}, static_cast<double>(function(x, y)), 1));
      }
      EXPECT_TRUE(gives("nextafter", {x, y}, std::nextafter(x, y)));
      EXPECT_TRUE(gives("rhypot", {x, y}, static_cast<double>(1 / hypotl(x, y)), 1));
    }
  }
}

TEST(Functions, BesselFunctionsOfAnyOrderAgreeWithMpfr) {
  Real wanted(DBL_MANT_DIG);
  for (const int order : {0, 1, 2, 7, 128}) {
    for (const double x : {-200.5, 0.5, 7.25, 128.5, 1000.0, 1e300}) {
      const Enclosure point = Enclosure::of_double(x);
      mpfr_jn(wanted, order, point.low(), MPFR_RNDN);
      EXPECT_TRUE(gives("jn", {static_cast<double>(order), x}, mpfr_get_d(wanted, MPFR_RNDN)));
      mpfr_yn(wanted, order, point.low(), MPFR_RNDN);
      EXPECT_TRUE(gives("yn", {static_cast<double>(order), x}, mpfr_get_d(wanted, MPFR_RNDN)));
    }
  }
  EXPECT_TRUE(gives("yn", {1024, 1e5}, static_cast<double>(ynl(1024, 1e5)), 8));
  EXPECT_TRUE(gives("yn", {1024, 900}, static_cast<double>(ynl(1024, 900)), 8));
}

TEST(Functions, ThatTakeANumberApartAgreeWithTheCLibrary) {
  for (const double x : samples(100)) {
    int exponent = 0;
    double whole = 0;
    EXPECT_TRUE(gives("frexp", {x}, std::frexp(x, &exponent)));
    EXPECT_TRUE(gives("modf", {x}, std::modf(x, &whole)));
    EXPECT_TRUE(gives("ldexp", {x, -1070}, std::ldexp(x, -1070)));
    EXPECT_TRUE(gives("rsqrt", {x}, static_cast<double>(1 / sqrtl(x)), 1));
    EXPECT_TRUE(gives("rcbrt", {x}, static_cast<double>(1 / cbrtl(x)), 1));
    EXPECT_TRUE(gives("signbit", {x}, std::signbit(x) ? 1 : 0));
  }
}

TEST(Functions, HaveTheSpecialValuesThatCudaDocuments) {
  struct Row {
    std::string_view name;
    Numbers operands;
    double value;
  };
  const std::vector<Row> rows{
      {"sinpi", {-0.0}, -0.0},
      {"sinpi", {3}, 0},
      {"sinpi", {-1e300}, -0.0},
      {"sinpi", {1.5}, -1},
      {"sinpi", {infinity}, NAN},
      {"cospi", {-2.5}, 0},
      {"cospi", {0x1p52 + 1}, -1},
      {"erfinv", {-0.0}, -0.0},
      {"erfinv", {-1}, -infinity},
      {"erfinv", {1.5}, NAN},
      {"erfcinv", {0}, infinity},
      {"erfcinv", {-0.0}, infinity},
      {"erfcinv", {1}, 0},
      {"erfcinv", {2}, -infinity},
      {"erfcinv", {-tiny}, NAN},
      {"erfcx", {0}, 1},
      {"erfcx", {infinity}, 0},
      {"erfcx", {-27}, infinity},
      {"erfcx", {-infinity}, infinity},
      {"normcdf", {-infinity}, 0},
      {"normcdf", {0}, 0.5},
      {"normcdf", {1e300}, 1},
      {"normcdfinv", {0}, -infinity},
      {"normcdfinv", {-0.0}, -infinity},
      {"normcdfinv", {0.5}, 0},
      {"normcdfinv", {1}, infinity},
      {"cyl_bessel_i0", {-0.0}, 1},
      {"cyl_bessel_i0", {-infinity}, infinity},
      {"cyl_bessel_i1", {-0.0}, -0.0},
      {"cyl_bessel_i1", {-1e300}, -infinity},
      {"norm3d", {NAN, 1, -infinity}, infinity},
      {"norm3d", {2, -3, 6}, 7},
      {"rnorm3d", {NAN, 1, -infinity}, 0},
      {"rnorm4d", {0, -0.0, 0, 0}, infinity},
      {"rnorm4d", {1, 1, 1, 1}, 0.5},
      {"fmin", {0, -0.0}, -0.0},
      {"fmax", {-0.0, 0}, 0},
      {"fmax", {NAN, -1}, -1},
      {"ilogb", {tiny}, -1074},
      {"ilogb", {0}, INT_MIN},
      {"ilogb", {NAN}, INT_MIN},
      {"ilogb", {-infinity}, INT_MAX},
      {"yn", {2, 0}, -infinity},
      {"yn", {3, -0.0}, -infinity},
      {"yn", {2, -5}, NAN},
      {"yn", {2, infinity}, 0},
      {"jn", {3, infinity}, 0},
      {"jn", {-1, 1}, NAN},
  };
  for (const Row& row : rows) {
    EXPECT_TRUE(gives(row.name, row.operands, row.value));
  }
}

TEST(Functions, AllEndOnEveryLandmark) {
  for (const MathFunction& function : math_functions()) {
    for (const double x : landmarks) {
      Numbers operands(std::max<std::size_t>(function.arity, 1), 128);
      operands.back() = x;
      EXPECT_NO_THROW(compute(function.name, operands)) << function.name << " " << x;
    }
  }
}

TEST(Functions, QuantizeRoundsAsASmallFormatDoes) {
  // E4M3 steps by 2^-9 at the bottom, by 1/8 from 1, and here goes on past 448.
  const std::vector<std::pair<double, double>> rows{
      {1.0625, 1},      {1.1875, 1.25},      {1.0625 + 0x1p-52, 1.125},
      {-0x1p-10, -0.0}, {0x3p-10, 0x1p-8},   {-0.0, -0.0},
      {1000, 1024},     {DBL_MAX, infinity}, {-infinity, -infinity},
      {NAN, NAN}};
  for (const auto& [x, wanted] : rows) {
    EXPECT_TRUE(gives("quantize", {x, 3, -6}, wanted));
  }
  for (const double x : samples(100)) {
    if (std::fabs(x) < FLT_MAX) {
      EXPECT_TRUE(gives("quantize", {x, 23, -126}, static_cast<float>(x)));
    }
    EXPECT_TRUE(gives("quantize", {x, 1e300, -1e300}, x));
  }
  EXPECT_TRUE(gives("quantize", {1, -1, 0}, NAN));
}

TEST(Functions, NextafterStepsInTheOutputsType) {
  EXPECT_EQ(compute("nextafter", {1, 2}, ScalarType::f32), 1 + 0x1p-23);
  EXPECT_EQ(compute("nextafter", {0, -1}, ScalarType::f16), -0x1p-24);
  EXPECT_EQ(compute("nextafter", {infinity, 0}, ScalarType::f16), 65504);
}

TEST(Functions, RoundInEveryDirection) {
  const auto all_ways = [](std::string_view name, const Numbers& operands) {
    Numbers results;
    for (const mpfr_rnd_t direction : {MPFR_RNDN, MPFR_RNDZ, MPFR_RNDU, MPFR_RNDD}) {
      results.push_back(compute(name, operands, ScalarType::f32, direction));
    }
    return results;
  };
  using testing::ElementsAre;
  EXPECT_THAT(all_ways("+", {-1, 1e-300}), ElementsAre(-1, -1 + 0x1p-24, -1 + 0x1p-24, -1));
  EXPECT_THAT(all_ways("*", {1e30, 1e30}), ElementsAre(infinity, FLT_MAX, infinity, FLT_MAX));
  EXPECT_THAT(all_ways("*", {-1e30, 1e30}), ElementsAre(-infinity, -FLT_MAX, -FLT_MAX, -infinity));
  EXPECT_THAT(all_ways("/", {1e-30, 1e30}), ElementsAre(0, 0, 0x1p-149, 0));
}

// The functions that MPFR lacks have no second opinion at hand, so each is held to a definition.

const Arithmetic coarse(precisions[0], ScalarType::f64);
const Arithmetic fine(precisions[1], ScalarType::f64);

Enclosure apply_finely(std::string_view name, const std::vector<Enclosure>& operands) {
  return fine.apply(*find_function(name), operands);
}

bool holds(const Enclosure& outer, const Enclosure& inner) {
  return mpfr_lessequal_p(outer.low(), inner.low()) != 0 &&
         mpfr_lessequal_p(inner.high(), outer.high()) != 0;
}

TEST(Composites, InversesLeadBackToTheirOperand) {
  const std::vector<std::pair<std::string_view, std::string_view>> pairs{
      {"erfinv", "erf"}, {"erfcinv", "erfc"}, {"normcdfinv", "normcdf"}};
  for (const auto& [inverse, forward] : pairs) {
    for (const double y : {tiny, 1e-300, 1e-40, 1e-9, 0.1, 0.25, 0.5 - 0x1p-54, 0.5 + 0x1p-53, 0.75,
                           0.99, 1 - 0x1p-53}) {
      const Enclosure back = apply_finely(forward, {enclose(coarse, inverse, {y})});
      EXPECT_TRUE(holds(back, Enclosure::of_double(y))) << inverse << " " << y;
    }
  }
}

TEST(Composites, EncloseTheirDefinitions) {
  for (const double x : {-20.3, -1.7, -1e-9, 0.3, 0.9, 5.1, 13.7, 14.1, 40.3, 9999.7}) {
    const Enclosure point = Enclosure::of_double(x);
    const Enclosure angle = apply_finely("*", {fine.pi(), point});
    EXPECT_TRUE(holds(enclose(coarse, "sinpi", {x}), apply_finely("sin", {angle}))) << x;
    EXPECT_TRUE(holds(enclose(coarse, "cospi", {x}), apply_finely("cos", {angle}))) << x;
    const Enclosure growth = apply_finely("exp", {apply_finely("*", {point, point})});
    EXPECT_TRUE(holds(enclose(coarse, "erfcx", {x}),
                      apply_finely("*", {growth, apply_finely("erfc", {point})})))
        << x;
  }
}

TEST(Composites, BesselFunctionsMatchTheirIntegrals) {
  // I_n(x) is the mean of exp(x cos t) cos(n t), for which the midpoint rule converges very fast.
  constexpr int steps = 1000;
  for (const double x : {-30.0, 0.5, 3.0, 190.0, 210.0, 700.0}) {
    long double zeroth = 0;
    long double first = 0;
    for (int step = 0; step < steps; ++step) {
      const long double cosine = cosl(M_PIl * (step + 0.5L) / steps);
      zeroth += expl(x * cosine) / steps;
      first += expl(x * cosine) * cosine / steps;
    }
    EXPECT_TRUE(gives("cyl_bessel_i0", {x}, static_cast<double>(zeroth), 1));
    EXPECT_TRUE(gives("cyl_bessel_i1", {x}, static_cast<double>(first), 1));
  }
}

TEST(Composites, EachPrecisionEnclosesTheNext) {
  const Arithmetic finest(precisions[2], ScalarType::f64);
  // At 300 the Bessel functions use one series at the first precision and the other at the second.
  for (const std::string_view name : {"erfcx", "normcdf", "cyl_bessel_i0", "cyl_bessel_i1"}) {
    for (const double x : {-15.0, 0.3, 33.0, 300.0, 1200.0}) {
      EXPECT_TRUE(holds(enclose(coarse, name, {x}), enclose(fine, name, {x}))) << name << " " << x;
      EXPECT_TRUE(holds(enclose(fine, name, {x}), enclose(finest, name, {x}))) << name << " " << x;
    }
  }
  EXPECT_TRUE(holds(enclose(fine, "erfcinv", {0.1}), enclose(finest, "erfcinv", {0.1})));
}

}  // namespace
}  // namespace kerndiff
