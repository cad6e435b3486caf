#include "harness/results/decider.hpp"

#include <fmt/core.h>

#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

/// A letter for each of A=0..2 and B=0..1, with B changing fastest: pass, fail, crash or skip.
std::string explain(std::string_view letters) {
  std::vector<Result> results;
  for (std::size_t index = 0; index < letters.size(); ++index) {
    const std::string a = std::to_string(index / 2);
    const std::string b = std::to_string(index % 2);
    constexpr std::array statuses{Status::pass, Status::fail, Status::crash, Status::skip};
    results.push_back({.key = {fmt::format("k+A={}+B={}", a, b)},
                       .verdict = {statuses[std::string_view("pfcs").find(letters[index])]},
                       .parameters = {{"A", a}, {"B", b}}});
  }
  const std::vector<Decider> deciders = find_deciders(results);
  return deciders.empty() ? "" : deciders[0].key.case_name + ": " + describe(deciders[0]);
}

TEST(Decider, NamesTheFewestParametersThatExplainExactlyTheFailures) {
  EXPECT_EQ(explain("pfpcpf"), "k: B decides: it fails only when B=1 (3 of 6 combinations)");
  EXPECT_THAT(explain("ffppff"), HasSubstr("A decides: it fails only when A=0|2 "));
  EXPECT_THAT(explain("ppfppp"), HasSubstr("A and B decide: it fails only when A=1 and B=0 "));
  EXPECT_THAT(explain("ppfspp"), HasSubstr("only when A=1 (1 of 5 combinations)"));
}

TEST(Decider, SaysSoWhenNothingDecides) {
  EXPECT_EQ(explain("fppfpp"),
            "k: no parameter decides, alone or with others (2 of 6 combinations fail)");
  EXPECT_EQ(explain("ffffss"), "");
  EXPECT_EQ(explain("ppppps"), "");
}

}  // namespace
}  // namespace kerndiff
