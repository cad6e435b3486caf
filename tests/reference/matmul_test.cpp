// The bounds of the `matmul` rule, against products that are added up here in many ways.

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "harness/case/manifest.hpp"
#include "harness/case/manifest_writer.hpp"
#include "harness/judge/distance.hpp"
#include "tests/reference/cases.hpp"

namespace kerndiff {
namespace {

class Matmul : public InFolder {
 protected:
  /// The buffers are out, a, b and a number `two`. Each text holds a buffer's further keys.
  ExpectedBuffer expect(const std::string& keys, const std::string& out, const std::string& a,
                        const std::string& b) {
    write("k.cu", "");
    test_case = read_case(write(
        "k.json", fmt::format(R"({{"source": "k.cu", "launch": {{"grid": 1, "block": 1}}, "args": [
                                  {{"name": "out", {}, "matmul": {{{}}}}}, {{"name": "a", {}}},
                                  {{"name": "b", {}}}, {{"name": "two", "type": "i32", "value": 2}}]}})",
                              out, keys, a, b)));
    check_references(test_case);
    inputs = make_inputs(test_case);
    return make_expectation(test_case, inputs, {}).buffers.at(0);
  }

  /// With a = 1, 2, ... 12 and b = 1, 10, 100, ... 10^5, and a result that starts as -1, -2, ...
  ExpectedBuffer small(const std::string& keys, int count) {
    return expect(
        R"("a": "a", "b": "b", )" + keys,
        fmt::format(R"("type": "f32", "count": {}, "input": {{"iota": [-1, -1]}})", count),
        R"("type": "f16", "count": 12, "input": {"iota": [1, 1]})",
        R"("type": "f32", "input": [1, 10, 100, 1000, 10000, 100000])");
  }

  Numbers product(const std::string& keys, int count) {
    return numbers_in(small(keys, count).values);
  }

  Case test_case;
  std::vector<Buffer> inputs;
};

TEST_F(Matmul, TakesTheLayoutsOfBlas) {
  const std::string square = R"("m": 2, "n": "two", "k": 2)";
  EXPECT_EQ(product(square, 4), (Numbers{201, 2010, 403, 4030}));
  EXPECT_EQ(product(square + R"(, "layout": "column-major")", 4), (Numbers{31, 42, 3100, 4200}));
  EXPECT_EQ(product(square + R"(, "transpose_a": true)", 4), (Numbers{301, 3010, 402, 4020}));
  EXPECT_EQ(product(square + R"(, "transpose_b": true)", 4), (Numbers{21, 2100, 43, 4300}));
  EXPECT_EQ(product(R"("m": 1, "n": 2, "k": 3)", 2), (Numbers{30201, 302010}));
  EXPECT_EQ(product(square + R"(, "alpha": "two", "beta": 10)", 4),
            (Numbers{392, 4000, 776, 8020}));
  EXPECT_EQ(product(square + R"(, "c": "a")", 4), (Numbers{202, 2012, 406, 4034}));
  const ExpectedBuffer padded = small(square + R"(, "lda": 4, "ldb": 3, "ldc": 3)", 6);
  EXPECT_EQ(numbers_in(padded.values), (Numbers{2001, 20010, -3, 6005, 60050, -6}));
  EXPECT_EQ(padded.unwritten, (std::vector{false, false, true, false, false, true}));
  EXPECT_THAT(padded.allowed, testing::Each(0)) << "whole numbers add up exactly";
}

TEST_F(Matmul, TakesABatchThatSharesAMatrixOrLiesSideBySide) {
  const std::string rows = R"("m": 2, "n": 1, "k": 2, "batch": 2)";
  EXPECT_EQ(product(rows, 4), (Numbers{21, 43, 6500, 8700}));
  EXPECT_EQ(product(rows + R"(, "stride_b": 0, "ldc": 2, "stride_c": 1)", 4),
            (Numbers{21, 65, 43, 87}));
}

TEST_F(Matmul, ReadsBackFromItsManifest) {
  small(R"("c": "a", "m": 2, "n": "two", "k": 2, "alpha": 0.1, "lda": 3, "accumulator": "f64",
           "layout": "column-major", "transpose_a": true, "transpose_b": true)",
        4);
  EXPECT_EQ(read_case(write("again.json", manifest_text(test_case))).buffers[0].rule,
            test_case.buffers[0].rule);
}

TEST_F(Matmul, ShapesThatDoNotFitAreRefusedWithTheirPlace) {
  const std::string square = R"("m": 2, "n": 2, "k": 2, )";
  for (const auto& [keys, cause] : std::vector<std::pair<std::string, std::string>>{
           {R"("m": 2, "n": 2)", ": the key 'k' is missing"},
           {R"("m": 2, "n": 2, "k": 4)",
            ".b: 'b' has 6 elements, but a matrix of 4 by 2 with ldb = 2 needs 8"},
           {R"("m": 3, "n": 2, "k": 2)", ".m: 'out' has 4 elements, but a matrix of 3 by 2"},
           {R"("m": 0, "n": 2, "k": 2)", ".m: must be a whole number from 1 to"},
           {R"("m": 1.5, "n": 2, "k": 2)", ".m: must be a whole number"},
           {R"("m": "M", "n": 2, "k": 2)", ".m: no argument is named 'M'"},
           {R"("m": "a", "n": 2, "k": 2)", ".m: 'a' has 12 elements, not one"},
           {R"("m": 1e9, "n": 1e9, "k": 1e9)", ".k: the product is past the limit"},
           {square + R"("lda": 1)", ".lda: must be a whole number from 2 to"},
           {square + R"("batch": 4)", ".a: 'a' has 12 elements, but 4 matrices of 2 by 2"},
           {R"("m": 1, "n": 2, "k": 1, "batch": 2, "stride_c": 1)", ".stride_c: the results"},
           {square + R"("c": "two")", ".c: 'two' holds i32"},
           {square + R"("accumulator": "f16")", ".accumulator: f16 does not hold every f32"},
           {square + R"("accumulator": "i32")", ".accumulator: i32 does not hold"},
           {square + R"("layout": "rows")", ".layout: must be one of row-major, column-major"}}) {
    EXPECT_THAT(error_of([&, text = keys] { small(text, 4); }),
                testing::HasSubstr("k.json: args[0].matmul" + cause));
  }
  const std::string ones = R"("type": "f32", "input": [1])";
  EXPECT_THAT(error_of([&] {
                expect(R"("a": "a", "b": "b", "m": 1, "n": 1, "k": 1, "beta": 1)",
                       R"("type": "f32", "count": 1)", ones, ones);
              }),
              testing::HasSubstr("matmul.beta: there is no C to scale"));
}

TEST_F(Matmul, ANanSpreadsAndWhatMayOverflowIsCountedAsUnchecked) {
  const ExpectedBuffer expected = expect(
      R"("a": "a", "b": "b", "m": 3, "n": 1, "k": 2)", R"("type": "f16", "count": 3)",
      R"("type": "f16", "input": [1, "nan", 300, 1, 0, 0])", R"("type": "f16", "input": [300, 1])");
  EXPECT_TRUE(is_nan(f16, expected.values[0]));
  EXPECT_EQ(expected.allowed, (Numbers{0, INFINITY, 0}));
  EXPECT_EQ(expected.coarse_sums, 1);
}

/// Adds neighbours in a random tree, each sum rounded to `type`. A product is rounded only at
/// times, as if the others were fused.
double add_at_random(Numbers terms, ScalarType type, std::mt19937& random) {
  const auto round = [&](double value) { return to_double(type, from_double(type, value)); };
  std::ranges::shuffle(terms, random);
  for (double& term : terms) {
    term = random() % 2 == 0 ? round(term) : term;
  }
  const bool is_a_chain = random() % 2 == 0;
  while (terms.size() > 1) {
    const double last = terms.back();
    terms.pop_back();
    double& partner = is_a_chain ? terms.back() : terms[random() % terms.size()];
    partner = round(partner + last);
  }
  return terms[0];
}

TEST_F(Matmul, AnyOrderPassesAndALostOrDoubledTermDoesNot) {
  struct Types {
    ScalarType operands;
    ScalarType accumulator;
    ScalarType result;
    std::size_t depth;
  };
  std::mt19937 random(3);
  for (const auto& [operands, accumulator, result, depth] : {Types{f32, f32, f32, 500},
                                                             {f64, f64, f64, 200},
                                                             {f16, f32, f16, 200},
                                                             {f16, f16, f16, 12},
                                                             {bf16, f32, f32, 200},
                                                             {e4m3, f32, f16, 200}}) {
    constexpr std::size_t rows = 32;
    const auto keys = [](ScalarType type, std::size_t count, const char* range) {
      return fmt::format(R"("type": "{}", "count": {}, "input": {{"uniform": [{}]}})",
                         name_of(type), count, range);
    };
    const ExpectedBuffer expected =
        expect(fmt::format(R"("a": "a", "b": "b", "m": {}, "n": 1, "k": {}, "accumulator": "{}")",
                           rows, depth, name_of(accumulator)),
               keys(result, rows, "0, 1"), keys(operands, rows * depth, "-2, 2"),
               keys(operands, depth, "1, 2"));
    EXPECT_EQ(expected.coarse_sums, 0) << name_of(operands);
    for (std::size_t row = 0; row < rows; ++row) {
      Numbers terms = numbers_in(inputs[2]);
      for (std::size_t step = 0; step < depth; ++step) {
        terms[step] *= to_double(inputs[1].type, inputs[1][row * depth + step]);
      }
      const auto passes = [&, sums = accumulator](const Numbers& added) {
        return accepts(test_case.buffers[0].rule, expected, row,
                       from_double(expected.values.type, add_at_random(added, sums, random)));
      };
      for (int order = 0; order < 10; ++order) {
        EXPECT_TRUE(passes(terms)) << name_of(operands) << row;
      }
      double& large = *std::ranges::find_if(terms, [](double one) { return std::abs(one) > 1; });
      large *= 2;
      EXPECT_FALSE(passes(terms)) << name_of(operands) << row;
      large = 0;
      EXPECT_FALSE(passes(terms)) << name_of(operands) << row;
    }
  }
}

}  // namespace
}  // namespace kerndiff
