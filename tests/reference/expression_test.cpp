#include <rapidcheck.h>

#include <bit>
#include <cfloat>
#include <cmath>
#include <future>

#include "harness/support/error.hpp"
#include "tests/reference/cases.hpp"

namespace kerndiff {
namespace {

using testing::DoubleNear;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

Case case_of(const std::string& expression, ScalarType type, std::size_t count,
             std::vector<BufferSpec> others) {
  Case test_case{.manifest = "a.json", .buffers = std::move(others)};
  test_case.buffers.insert(test_case.buffers.begin(), output(type, count));
  test_case.buffers[0].reference = expression;
  return test_case;
}

Expectation expectation_of(const Case& test_case) {
  return make_expectation(test_case, make_inputs(test_case), {});
}

ExpectedBuffer evaluate(const std::string& expression, ScalarType type, std::size_t count,
                        std::vector<BufferSpec> others) {
  const Expectation expectation =
      expectation_of(case_of(expression, type, count, std::move(others)));
  if (expectation.problem) {
    throw Error("{}", expectation.problem->detail);
  }
  return expectation.buffers[0];
}

/// One element, from the doubles x, y and z.
ExpectedBuffer element(const std::string& expression, ScalarType type, double x = 0, double y = 0,
                       double z = 0) {
  return evaluate(expression, type, 1,
                  {input("x", f64, {x}), input("y", f64, {y}), input("z", f64, {z})});
}

double value(const std::string& expression, ScalarType type = f64, double x = 0, double y = 0,
             double z = 0) {
  return numbers_in(element(expression, type, x, y, z).values)[0];
}

bool same(double one, double other) {
  return std::isnan(one) ? std::isnan(other)
                         : std::bit_cast<Bits>(one) == std::bit_cast<Bits>(other);
}

/// Runs a property on the same samples every time, unless RC_PARAMS asks for others.
void check(const auto& property) {
  setenv("RC_PARAMS", "seed=1 max_success=500", /*replace=*/0);
  EXPECT_TRUE(rc::check(property));
}

/// Any bit pattern, so every magnitude is as likely as any other.
double any(ScalarType type) {
  return to_double(type, *rc::gen::resize(100, rc::gen::arbitrary<Bits>()) & all_bits(type));
}

TEST(Listed, StatedBuffersAreOutputsAndTheRestMustStay) {
  Case test_case{.buffers = {output(i32, 2), input("in", f32, {1}), output(u8, 1, "idle")}};
  EXPECT_TRUE(needs_host_build(test_case));
  test_case.buffers[0].expected = buffer_of(i32, {3, -4});
  EXPECT_FALSE(needs_host_build(test_case));

  const std::vector<ExpectedBuffer> buffers = expectation_of(test_case).buffers;
  ASSERT_EQ(buffers.size(), 3);
  EXPECT_THAT(numbers_in(buffers[0].values), ElementsAre(3, -4));
  EXPECT_THAT(numbers_in(buffers[1].values), ElementsAre(1));
  EXPECT_THAT(numbers_in(buffers[2].values), ElementsAre(poison_byte));
  EXPECT_TRUE(buffers[0].is_output);
  EXPECT_FALSE(buffers[1].is_output || buffers[2].is_output);
  EXPECT_THAT(buffers[0].exact, IsEmpty());
}

TEST(Syntax, HasTheOperatorsAndPrecedenceOfC) {
  EXPECT_EQ(value("1 + 2 * 3 - 8 / 4 / 2"), 6);
  EXPECT_EQ(value("(1 + 2) * -+-3 % 5"), 4);
  EXPECT_EQ(value("1 < 2 == 3 >= 3"), 1);
  EXPECT_EQ(value("0 && 0 || 7"), 1);
  EXPECT_EQ(value("!3 + !0 + (2 <= 1) + (2 != 1) + (2 > 2)"), 2);
  EXPECT_EQ(value("0 ? 1 : 0 ? 2 : 3"), 3);
}

TEST(Syntax, HasDecimalAndHexLiterals) {
  EXPECT_EQ(value("1.5e+2 + .25 + 2. + 010"), 162.25);
  EXPECT_EQ(value("0x1e+0x1.8p-1"), 30.75);
  EXPECT_EQ(value("0.1"), 0.1);
  EXPECT_EQ(value("pi", f32), static_cast<float>(M_PI));
  EXPECT_PRED2(same, value("-0"), -0.0);
}

TEST(Syntax, NanIsUnorderedButTrue) {
  EXPECT_EQ(value("(x < 0) + (x >= 0) + (x == x)", f64, NAN), 0);
  EXPECT_EQ(value("(x != x) + (x ? 1 : 0)", f64, NAN), 2);
}

TEST(Names, ReadByElementBroadcastOrByIndex) {
  const std::vector<BufferSpec> others{input("x", i8, {-1, 2, 3}), by_value("a", f32, {10}),
                                       input("table", u16, {5, 6})};
  const auto values = [&](const std::string& expression) {
    return numbers_in(evaluate(expression, f32, 3, others).values);
  };
  EXPECT_THAT(values("a * x + i"), ElementsAre(-10, 21, 32));
  EXPECT_THAT(values("x[2 - i] + table[i % 2]"), ElementsAre(8, 8, 4));
  EXPECT_THAT(values("i > 0 && x[i - 1] > 0 ? x[i / 3 * 3] : 0"), ElementsAre(0, 0, 3));
  EXPECT_THAT(
      numbers_in(
          evaluate("i + pi", i32, 2, {input("i", i32, {7, 8}), input("pi", u8, {3})}).values),
      ElementsAre(10, 11));
}

TEST(Rounding, AgreesWithIeeeArithmetic) {
  check([] {
    const double x = any(f64);
    const double y = any(f64);
    const double z = *rc::gen::element(any(f64), -x * y);
    RC_ASSERT(same(value("x + y", f64, x, y), x + y));
    RC_ASSERT(same(value("x * y", f64, x, y), x * y));
    RC_ASSERT(same(value("x / y", f64, x, y), x / y));
    RC_ASSERT(same(value("sqrt(x)", f64, x), std::sqrt(x)));
    RC_ASSERT(same(value("fma(x, y, z)", f64, x, y, z), std::fma(x, y, z)));
    RC_ASSERT(same(value("x * y + z", f64, x, y, z), std::fma(x, y, z)));
  });
}

TEST(Rounding, AgreesWithAPlainConversionForNarrowTypes) {
  check([] {
    const ScalarType type = *rc::gen::element(f16, bf16, f32);
    // A double holds this product exactly, so converting it rounds only once.
    const double x = any(type);
    const double y = any(type);
    RC_ASSERT(same(value("x * y", type, x, y), to_double(type, from_double(type, x * y))));
  });
}

TEST(Rounding, SurvivesAnyCancellation) {
  check([] {
    const double x = any(f64);
    const double y = any(f64);
    RC_PRE(std::isfinite(x) && std::isnormal(y));
    RC_ASSERT(value("(x + y) - x", f64, x, y) == y);
    RC_ASSERT(value("x * x + y - x * x", f64, x, y) == y);
    RC_ASSERT(value("(x + y / 3) * 3 - 3 * x", f64, x, y) == y);
  });
  EXPECT_EQ(value("(1 - cos(x)) / (x * x)", f64, 1e-300), 0.5);
  EXPECT_EQ(value("(exp(x) - 1) / x", f64, DBL_TRUE_MIN), 1);
}

TEST(Rounding, BreaksOnlyExactTiesToEven) {
  const double tie = 1 + 0x1p-24;
  const double odd_tie = 1 + 0x3p-24;
  EXPECT_EQ(value("x", f32, tie), 1);
  EXPECT_EQ(value("x + y", f32, tie, DBL_TRUE_MIN), 1 + 0x1p-23);
  EXPECT_EQ(value("x - y", f32, odd_tie, DBL_TRUE_MIN), 1 + 0x1p-23);
  EXPECT_EQ(value("x + exp(-1e6)", f32, tie), 1 + 0x1p-23);
  for (const char* identity : {"x / 3 * 3", "sqrt(x) * sqrt(x)", "exp(log(x))", "norm(x, 0)"}) {
    EXPECT_EQ(value(identity, f32, tie), 1) << identity;
    EXPECT_EQ(value(identity, f32, odd_tie), 1 + 0x1p-22) << identity;
  }
}

TEST(Rounding, KnowsTheEndsOfEachType) {
  EXPECT_EQ(value("65520 - 1e-30", f16), 65504);
  EXPECT_EQ(value("65520", f16), INFINITY);
  EXPECT_EQ(value("-0x1.ffp127", bf16), -INFINITY);
  EXPECT_EQ(value("0x1.fffffffffffff7ffp1023"), DBL_MAX);
  EXPECT_EQ(value("0x1.fffffffffffff8p1023"), INFINITY);
  EXPECT_PRED2(same, value("-0x1p-25", f16), -0.0);
  EXPECT_EQ(value("0x1.000001p-25", f16), 0x1p-24);
  EXPECT_EQ(value("0x3p-150", f32), 0x1p-148);
  EXPECT_EQ(value("0x1.00000000000000001p-1075"), DBL_TRUE_MIN);
}

TEST(Rounding, SettlesWhatNoPrecisionProves) {
  EXPECT_PRED2(same, value("sin(pi)"), 0.0);
  EXPECT_PRED2(same, value("0.1 * 10 - 1"), 0.0);
  EXPECT_EQ(value("floor(1 / 3 * 3)"), 1);
  EXPECT_EQ(value("0.1 + 0.2 == 0.3"), 1);
  EXPECT_EQ(value("pow(-2, 1 / 3 * 9)"), -8);
  EXPECT_PRED2(same, value("pow(-8, 1 / 3)"), NAN);
  EXPECT_EQ(value("tanh(1e6) < 1"), 1);
  EXPECT_PRED2(same, value("tanh(1e6) - 1"), -0.0);
}

TEST(Rounding, IsNotFooledByEqualEndsOfAWideInterval) {
  EXPECT_EQ(value("cos((x + 1) - x)", f64, 1e300), std::cos(1.0));
  EXPECT_EQ(value("fmod(x + 1, 2)", f64, 1e300), 1);
  EXPECT_EQ(value("sinpi(x + 0.5)", f64, 1e300), 1);
  EXPECT_GT(value("fmod(pi, 0x1p-200)"), 0);
}

TEST(Rounding, CopesWithHugeIntermediateValues) {
  EXPECT_EQ(value("1 / (1 + exp(-x))", f32, -1e300), 0);
  EXPECT_EQ(value("tanh(exp(x))", f32, 1e300), 1);
  EXPECT_EQ(value("1e99999999999999999999"), INFINITY);
  EXPECT_EQ(value("log(exp(1e8))"), 1e8);
  EXPECT_EQ(value("ldexp(1, -1e300)"), 0);
}

TEST(ExactValues, GiveTheOffsetInUlpsOfTheExactValue) {
  const auto exact = [](const std::string& expression, ScalarType type) {
    const ExactValue place = element(expression, type).exact.at(0);
    return std::pair(place.offset, place.ulp_exponent);
  };
  using testing::Pair;
  EXPECT_THAT(exact("1 / 3", f32), Pair(DoubleNear(-1.0 / 3, 1e-12), -25));
  EXPECT_THAT(exact("(1e30 + 1 / 3) - 1e30", f16), Pair(DoubleNear(1.0 / 3, 1e-12), -12));
  EXPECT_THAT(exact("1 - 0x1p-26", f32), Pair(-0.25, -24));
  EXPECT_THAT(exact("1 / 3 * 3", f32), Pair(0, -23));
  EXPECT_THAT(exact("-0x1p-151", f32), Pair(-0.25, -149));
  EXPECT_THAT(exact("0", f64), Pair(0, -1074));
  EXPECT_THAT(exact("65536 + 64", f16), Pair(2, 5));
  EXPECT_THAT(exact("-exp(1e300)", f64), Pair(-INFINITY, 971));
  EXPECT_THAT(exact("1 / 0", f32), Pair(INFINITY, 104));
  EXPECT_EQ(exact("0 / 0", f32).first, 0);
}

TEST(Integers, AreExactAndWrap) {
  check([] {
    const auto x = *rc::gen::resize(100, rc::gen::arbitrary<Bits>());
    BufferSpec argument = input("x", *rc::gen::element(i64, u64), {0});
    std::get<Buffer>(argument.input).set(0, x);
    const ScalarType type = *rc::gen::element(i8, u16, i32, i64, u64);
    RC_ASSERT(evaluate("x * x * x - 7", type, 1, {argument}).values[0] ==
              ((x * x * x - 7) & all_bits(type)));
  });
  EXPECT_EQ(value("7 / 3 * 3", i32), 7);
  EXPECT_EQ(value("exp2(1e8)", i32), 0);
  EXPECT_THAT(element("1", i32).exact, IsEmpty());
}

TEST(Evaluation, MayRunInSeveralThreadsAtOnce) {
  const auto job = [] {
    return evaluate("erfcx(i / 7) + (1e60 + sinpi(i / 9)) - 1e60", f64, 50, {}).values;
  };
  auto other = std::async(std::launch::async, job);
  EXPECT_EQ(job(), other.get());
}

const std::string place = "a.json: args[0].reference: ";

Case case_with_buffers(const std::string& expression, ScalarType type) {
  return case_of(expression, type, 2, {input("x", f32, {1, 2}), input("three", f32, {1, 2, 3})});
}

std::string rejection_of(const std::string& expression) {
  try {
    check_references(case_with_buffers(expression, f32));
  } catch (const Error& error) {
    return error.what();
  }
  return "";
}

TEST(Errors, PointAtTheirColumn) {
  const std::vector<std::pair<std::string, std::string>> errors{
      {"1 + sine(x)", "column 5: unknown function 'sine'"},
      {"sinf(x)", "column 1: unknown function 'sinf'; write 'sin' for any type"},
      {"2 * y", "column 5: unknown name 'y'"},
      {"pow(x)", "column 1: 'pow' takes 2 arguments, not 1"},
      {"norm(1,2,3,4,5,6,7,8,9)", "column 1: 'norm' takes at most 8 arguments, not 9"},
      {"x +", "column 4: expected a value, but the expression ends"},
      {" ", "column 2: expected a value, but the expression ends"},
      {"(x", "column 3: expected ')', but the expression ends"},
      {"x ? 1 ; 2", "column 7: expected ':', not ';'"},
      {"x[0)", "column 4: expected ']', not ')'"},
      {"x ^ 2", "column 3: expected an operator, not '^'"},
      {"2 * π", "column 5: expected a value, not 'π'"},
      {"\x1b", "column 1: expected a value, not '\\x1b'"},
      {"1.0f", "column 1: '1.0f' is not a number"},
      {"0x", "column 1: '0x' is not a number"},
      {"out", "column 1: 'out' has no input to read"},
      {"three", "column 1: 'three' has 3 elements and the output has 2; index it, as in three[i]"},
      {std::string(100, '('), "column 66: the expression nests more than 64 deep"},
      {std::string(100, '-'), "column 66: the expression nests more than 64 deep"},
      {std::string(5000, '1'), "column 4097: the expression is longer than 4096 characters"},
  };
  for (const auto& [expression, message] : errors) {
    EXPECT_EQ(rejection_of(expression), place + message);
  }
  EXPECT_EQ(rejection_of("sin(three[99])"), "");
}

TEST(Errors, TheLongestExpressionStillWorks) {
  std::string sum = "1";
  while (sum.size() + 2 <= 4096) {
    sum += "+1";
  }
  EXPECT_EQ(value(sum), 2048);
}

TEST(Errors, ThoseThatDependOnValuesAreProblems) {
  const auto problem = [](const std::string& expression, ScalarType type) {
    return problem_of(expectation_of(case_with_buffers(expression, type)));
  };
  EXPECT_EQ(problem("1 + x[i + 1]", f32),
            place + "column 5: element 1 reads x[2], but 'x' has 2 elements");
  EXPECT_THAT(problem("x[-1]", f32), HasSubstr("reads x[-1]"));
  EXPECT_THAT(problem("x[0.5]", f32), HasSubstr("reads x[0.5]"));
  EXPECT_THAT(problem("x[0x1p64]", f32), HasSubstr("reads x[1.8446744073709552e+19]"));
  EXPECT_EQ(problem("i / 2", i32),
            place + "element 1 is 0.5, but i32 needs a whole number; use trunc, floor or rint");
  EXPECT_THAT(problem("1 / 0", u8), HasSubstr("element 0 is inf"));
  EXPECT_THAT(problem("pi", u8), HasSubstr("element 0 is 3.14"));
  for (const char* hopeless : {"sin(exp2(1e8))", "exp(1e300) / exp(1e300)", "jn(1e9, 1e9)"}) {
    EXPECT_THAT(problem(hopeless, f32), HasSubstr("element 0 is not settled by 8192 bits"));
  }
}

}  // namespace
}  // namespace kerndiff
