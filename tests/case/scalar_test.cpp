#include "harness/model/scalar.hpp"

#include <bit>
#include <cmath>
#include <random>

#include "harness/model/numeral.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

using enum ScalarType;

TEST(Scalar, RoundsToFloatAsTheHardwareDoes) {
  std::mt19937_64 random(1);
  for (int trial = 0; trial < 100000; ++trial) {
    // Few significant bits make ties common.
    const double value = std::ldexp(static_cast<double>(static_cast<std::int64_t>(random()) >> 38),
                                    static_cast<int>(random() % 320) - 190);
    const auto rounded = static_cast<float>(value);
    ASSERT_EQ(from_double(f32, value), std::bit_cast<std::uint32_t>(rounded)) << value;
    ASSERT_EQ(to_double(f32, from_double(f32, value)), rounded) << value;
  }
}

TEST(Scalar, KnowsTheSmallFormats) {
  EXPECT_EQ(from_double(f16, 1), 0x3c00);
  EXPECT_EQ(from_double(f16, 65519.9), 0x7bff);
  EXPECT_EQ(from_double(f16, 65520), 0x7c00);
  EXPECT_EQ(from_double(f16, 0x1p-25), 0);
  EXPECT_EQ(from_double(f16, -0x1.8p-24), 0x8002);
  EXPECT_EQ(from_double(bf16, 1 + 0x1p-8), 0x3f80);
  EXPECT_EQ(from_double(bf16, -INFINITY), 0xff80);
}

TEST(Numeral, ReadsBackWhatIsPrinted) {
  std::mt19937_64 random(2);
  for (const std::string_view name : names_of(ScalarType{})) {
    const ScalarType type = *from_name<ScalarType>(name);
    for (int trial = 0; trial < 5000; ++trial) {
      const Bits bits = random() & all_bits(type);
      ASSERT_EQ(parse_numeral(type, to_hex(type, bits)), bits) << name;
      if (!is_nan(type, bits)) {
        ASSERT_EQ(parse_numeral(type, to_decimal(type, bits)), bits) << name;
      }
    }
  }
}

TEST(Numeral, TakesEverySpellingOfTheContract) {
  EXPECT_EQ(parse_numeral(f32, "0x1.8p-3"), 0x3e400000);
  EXPECT_EQ(parse_numeral(f32, "-0"), 0x80000000);
  EXPECT_EQ(parse_numeral(f32, "-inf"), 0xff800000);
  EXPECT_TRUE(is_nan(f16, parse_numeral(f16, "nan")));
  EXPECT_EQ(parse_numeral(f32, "0x10"), 0x10);
  EXPECT_EQ(parse_numeral(i32, "0xffffffff"), 0xffffffff);
  EXPECT_EQ(parse_numeral(i16, "-1e3"), 0xfc18);
  EXPECT_EQ(parse_numeral(u64, "18446744073709551615"), ~Bits{0});
  EXPECT_EQ(parse_numeral(i64, "-9223372036854775808"), Bits{1} << 63);
}

TEST(Numeral, RefusesWhatDoesNotFit) {
  const auto refusal = [](ScalarType type, const char* text) {
    return error_of([&] { parse_numeral(type, text); });
  };
  EXPECT_EQ(refusal(u8, "256"), "256 is out of u8's range, 0 to 255");
  EXPECT_EQ(refusal(i8, "-129"), "-129 is out of i8's range, -128 to 127");
  EXPECT_THAT(refusal(u32, "-1"), HasSubstr("out of u32's range"));
  EXPECT_THAT(refusal(u64, "18446744073709551616"), HasSubstr("out of u64's range"));
  EXPECT_THAT(refusal(i32, "inf"), HasSubstr("out of i32's range"));
  EXPECT_THAT(refusal(i32, "nan"), HasSubstr("not a whole number"));
  EXPECT_THAT(refusal(i32, "1.5"), HasSubstr("not a whole number"));
  EXPECT_THAT(refusal(i64, "1.2345678901234567e18"), HasSubstr("may have lost digits"));
  EXPECT_THAT(refusal(f16, "70000"), HasSubstr("out of f16's range, which ends at 65504"));
  EXPECT_THAT(refusal(f64, "1e999"), HasSubstr("out of f64's range"));
  EXPECT_EQ(refusal(u8, "0x100"), "0x100 is wider than u8's 8 bits");
  EXPECT_EQ(refusal(f32, "1,5"), "\"1,5\" is not a number");
  EXPECT_EQ(refusal(i32, ""), "\"\" is not a number");
}

}  // namespace
}  // namespace kerndiff
