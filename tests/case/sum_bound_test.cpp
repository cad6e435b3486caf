#include "harness/model/sum_bound.hpp"

#include <algorithm>
#include <cmath>
#include <random>
#include <span>

#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

using enum ScalarType;

TermTally tally_of(const std::vector<double>& terms) {
  TermTally tally;
  std::ranges::for_each(terms, [&](double term) { tally.add(term); });
  return tally;
}

double rounded(ScalarType type, double value) {
  return to_double(type, from_double(type, value));
}

double added_in_turn(ScalarType type, std::span<const double> terms) {
  double sum = 0;
  std::ranges::for_each(terms, [&](double term) { sum = rounded(type, sum + term); });
  return sum;
}

TEST(SumBound, EveryOrderIsWithinItAndNoLostOrDoubledTerm) {
  std::mt19937 random(1);
  for (const auto& [type, count] : {std::pair{f16, 20}, {bf16, 7}, {f32, 2000}, {f64, 5000}}) {
    for (const bool has_signs : {false, true}) {
      std::vector<double> terms(count);
      std::ranges::generate(terms, [&] {
        const double size = std::uniform_real_distribution(1.0, 2.0)(random);
        return rounded(type, has_signs && random() % 2 == 0 ? -size : size);
      });
      const TermTally tally = tally_of(terms);
      const double want = rounded(type, tally.total());
      const double bound = tally.bound(type, 0, want);
      EXPECT_FALSE(tally.hides_a_term(bound));
      std::ranges::sort(terms);
      for (int order = 0; order < 20; ++order) {
        const double sum = added_in_turn(type, terms);
        EXPECT_LE(std::fabs(sum - want), bound);
        EXPECT_GT(std::fabs(added_in_turn(type, std::span(terms).subspan(1)) - want), bound);
        EXPECT_GT(std::fabs(rounded(type, sum + terms[0]) - want), bound);
        std::ranges::shuffle(terms, random);
      }
    }
  }
}

TEST(SumBound, ItIsTheStandardOne) {
  EXPECT_EQ(tally_of({1, 0, -0x1p-30, 3}).bound(f32, 0, 4), 2 * 0x1p-24 * (4 + 0x1p-30) + 0x1p-30);
  EXPECT_EQ(tally_of({0x1.000002p0}).bound(f32, 0, 0x1.000002p0), 0);
}

TEST(SumBound, WholeNumbersThatFitTheTypeAddExactly) {
  EXPECT_EQ(tally_of(std::vector(2048, 1.0)).bound(f16, 0, 2048), 0);
  EXPECT_GT(tally_of({2048, 1, 1}).bound(f16, 0, 2050), 2);
  EXPECT_GT(tally_of({1, 1}).bound(f16, 1, 2), 0);
}

TEST(SumBound, ItSaysWhenItIsTooWideToMeanMuch) {
  const TermTally many = tally_of(std::vector(100'000, double{0.1F}));
  EXPECT_TRUE(many.hides_a_term(many.bound(f32, 0, 10'000)));
  EXPECT_EQ(tally_of(std::vector(3000, 1.0)).bound(f16, 0, 2048), INFINITY);
  EXPECT_EQ(tally_of({60'000, 60'000, -60'000}).bound(f16, 0, 60'000), INFINITY);
}

TEST(SumBound, InfinitiesDecideTheSum) {
  EXPECT_EQ(tally_of({1, INFINITY}).total(), INFINITY);
  EXPECT_EQ(tally_of({1, INFINITY}).bound(f32, 0, INFINITY), 0);
  EXPECT_TRUE(std::isnan(tally_of({-INFINITY, 1, INFINITY}).total()));
}

}  // namespace
}  // namespace kerndiff
