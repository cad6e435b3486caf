// All 256 values of e4m3 and e5m2, against the formulas of OCP's specification.

#include <cmath>

#include "harness/judge/distance.hpp"
#include "harness/model/numeral.hpp"
#include "tests/reference/cases.hpp"

namespace kerndiff {
namespace {

double by_specification(ScalarType type, unsigned byte) {
  const double sign = byte >= 0x80 ? -1 : 1;
  if (type == e4m3) {
    const unsigned exponent = byte >> 3 & 15;
    const double fraction = (byte & 7) / 8.0;
    return (byte & 0x7f) == 0x7f ? NAN
           : exponent == 0       ? sign * fraction / 64
                                 : sign * (1 + fraction) * std::exp2(exponent - 7.0);
  }
  const unsigned exponent = byte >> 2 & 31;
  const double fraction = (byte & 3) / 4.0;
  if (exponent == 31) {
    return fraction == 0 ? sign * INFINITY : NAN;
  }
  return exponent == 0 ? sign * fraction / 16384
                       : sign * (1 + fraction) * std::exp2(exponent - 15.0);
}

class Fp8 : public testing::TestWithParam<ScalarType> {
 protected:
  /// What the `reference` expression "x" gives.
  Bits rounded_exactly(double x) const {
    Case test_case{.buffers = {output(type, 1), input("x", f64, {x})}};
    test_case.buffers[0].reference = "x";
    return make_expectation(test_case, make_inputs(test_case), {}).buffers.at(0).values[0];
  }

  ScalarType type = GetParam();
  unsigned largest = type == e4m3 ? 0x7e : 0x7b;
};

TEST_P(Fp8, EveryValueConvertsPrintsAndReadsBack) {
  for (unsigned byte = 0; byte < 256; ++byte) {
    const double value = by_specification(type, byte);
    ASSERT_EQ(is_nan(type, byte), std::isnan(value)) << byte;
    ASSERT_EQ(is_infinite(type, byte), std::isinf(value)) << byte;
    if (std::isnan(value)) {
      EXPECT_TRUE(std::isnan(to_double(type, byte)));
      EXPECT_EQ(to_decimal(type, byte), "nan");
      EXPECT_EQ(ulp_distance(type, byte, 0), std::nullopt);
      continue;
    }
    EXPECT_EQ(to_double(type, byte), value) << byte;
    EXPECT_EQ(from_double(type, value), byte);
    EXPECT_EQ(rounded_exactly(value), byte);
    EXPECT_EQ(parse_numeral(type, to_decimal(type, byte)), byte);
    EXPECT_EQ(ulp_distance(type, byte, 0x81), byte < 0x80 ? byte + 1 : std::abs(int(byte) - 0x81));
  }
}

TEST_P(Fp8, EveryTieGoesToEvenAndTheLastMayOverflow) {
  for (unsigned below = 0; below <= largest; ++below) {
    const double low = by_specification(type, below);
    const double high = below < largest ? by_specification(type, below + 1)
                                        : 2 * low - by_specification(type, below - 1);
    const double tie = (low + high) / 2;
    for (const auto& [value, nearest] : {std::pair{std::nextafter(tie, 0), below},
                                         {tie, below + below % 2},
                                         {std::nextafter(tie, INFINITY), below + 1}}) {
      EXPECT_EQ(from_double(type, value), nearest) << value;
      EXPECT_EQ(from_double(type, -value), nearest | 0x80) << value;
      EXPECT_EQ(rounded_exactly(value), nearest) << value;
      EXPECT_EQ(rounded_exactly(-value), nearest | 0x80) << value;
    }
  }
  for (const double huge : {1e5, 1e300, double{INFINITY}}) {
    EXPECT_EQ(from_double(type, huge), largest + 1);
    EXPECT_EQ(rounded_exactly(huge), largest + 1);
  }
}

TEST_P(Fp8, EdgesHoldTheEndsOfTheRangeAndOtherGeneratorsStayInTheirs) {
  const Buffer edges = generate({Generator::Kind::edges}, type, 26);
  for (const unsigned byte : {0U, 0x80U, 1U, largest, largest | 0x80, largest + 1}) {
    EXPECT_NE(edges.bytes.find(static_cast<char>(byte)), std::string::npos) << byte;
  }
  const Generator widest{Generator::Kind::uniform, largest | 0x80, largest};
  for (const double value : numbers_in(generate(widest, type, 1000))) {
    EXPECT_TRUE(std::isfinite(value));
  }
}

INSTANTIATE_TEST_SUITE_P(Both, Fp8, testing::Values(e4m3, e5m2));

TEST(Fp8Literals, OutOfRangeIsRefused) {
  const auto refusal = [](ScalarType type, const char* text) {
    return error_of([&] { parse_numeral(type, text); });
  };
  EXPECT_EQ(parse_numeral(e4m3, "464"), 0x7e);
  EXPECT_EQ(parse_numeral(e4m3, "nan"), 0x7f);
  EXPECT_EQ(refusal(e4m3, "465"),
            "465 is out of e4m3's range, which ends at 448; it has no infinity");
  EXPECT_THAT(refusal(e4m3, "-inf"), testing::HasSubstr("it has no infinity"));
  EXPECT_EQ(refusal(e4m3, "0x100"), "0x100 is wider than e4m3's 8 bits");
  EXPECT_EQ(parse_numeral(e5m2, "-inf"), 0xfc);
  EXPECT_THAT(refusal(e5m2, "61440"), testing::HasSubstr("ends at 57344; write \"inf\""));
}

}  // namespace
}  // namespace kerndiff
