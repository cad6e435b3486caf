#include "harness/case/inputs.hpp"

#include <set>

#include "harness/support/text.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

using enum ScalarType;
using enum Generator::Kind;

std::set<std::string> values_in(const Buffer& buffer) {
  std::set<std::string> values;
  for (std::size_t index = 0; index < buffer.size(); ++index) {
    values.insert(to_decimal(buffer.type, buffer[index]));
  }
  return values;
}

TEST(Inputs, UniformIntegersIncludeBothEnds) {
  EXPECT_THAT(values_in(generate({uniform, 0xff, 1}, i8, 100)), ElementsAre("-1", "0", "1"));
  EXPECT_EQ(values_in(generate({uniform, 0, ~Bits{0}}, u64, 100)).size(), 100);
}

TEST(Inputs, UniformFloatsStayFiniteOverTheWidestRange) {
  const Bits largest = format_of(f64).largest();
  const auto values = values_in(generate({uniform, largest | top_bit(f64), largest}, f64, 100));
  EXPECT_EQ(values.size(), 100);
  EXPECT_THAT(values, Not(::testing::Contains(::testing::AnyOf("inf", "-inf", "nan"))));
}

TEST(Inputs, WholeNumbersIncludeBothEndsAndNoNegativeZero) {
  EXPECT_THAT(values_in(generate({whole, from_double(bf16, -1), from_double(bf16, 2)}, bf16, 100)),
              ElementsAre("-1", "0", "1", "2"));
}

TEST(Inputs, IotaCountsAndWraps) {
  EXPECT_EQ(generate({iota, 254, 1}, u8, 3).bytes, std::string("\xfe\xff\0", 3));
  EXPECT_THAT(values_in(generate({iota, 0, from_double(f32, 0.5)}, f32, 3)),
              ElementsAre("0", "0.5", "1"));
}

TEST(Inputs, EdgesComeFirst) {
  EXPECT_THAT(values_in(generate({edges}, f32, 26)),
              ::testing::IsSupersetOf({"-0", "nan", "-inf", "1e-45", "3.4028235e+38"}));
  EXPECT_THAT(values_in(generate({edges}, i16, 13)),
              ::testing::IsSupersetOf({"0", "-1", "-32768", "32767"}));
}

// Stored digests depend on the inputs, so what a generator makes may never change.
TEST(Inputs, GeneratorsAreFrozen) {
  const Generator floats{uniform, from_double(f32, -1), from_double(f32, 1), 7};
  EXPECT_EQ(digest(generate(floats, f32, 64).bytes), "89c58860cc1aee61f08368bc1b18ab9d");
  EXPECT_EQ(digest(generate({edges, 0, 0, 7}, i32, 64).bytes), "9c2566300921005a7c41617ee812dfa2");
  // The C++ standard states the 10,000th output for this seed.
  EXPECT_EQ(generate({bits, 0, 0, 5489}, u64, 10000)[9999], 9981545732273789042U);
}

TEST(Inputs, ABufferWithoutInputIsPoisoned) {
  const Case test_case{.buffers = {{.type = u16, .count = 2}}};
  EXPECT_EQ(make_inputs(test_case).at(0).bytes, "\xde\xde\xde\xde");
}

}  // namespace
}  // namespace kerndiff
