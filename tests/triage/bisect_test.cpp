#include "harness/triage/bisect/bisect.hpp"

#include <fmt/core.h>

#include <bit>
#include <random>

#include "harness/judge/fault.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

Verdict wrong_at(std::size_t index, const std::string& digest = "garbage") {
  return {.status = Status::fail,
          .verified = Verified::run,
          .outputs = {
              {.name = "out", .mismatches = 1, .first_mismatches = {{index}}, .digest = digest}}};
}

Verdict compile_error(const std::string& message, std::uint64_t line) {
  const Diagnostic cause{.file = "k.cu", .line = line, .message = message};
  return {.status = Status::fail,
          .verified = Verified::compile,
          .error = Failure{.message = message, .cause = cause}};
}

/// A digit is a pass with those bits. W and w are one wrong element with two values, X is another
/// element, E a compile error, - a skip, and c a skip after a compile.
Verdict verdict_for(char letter) {
  switch (letter) {
    case 'W':
    case 'w':
      return wrong_at(0, {letter});
    case 'X':
      return wrong_at(1);
    case 'E':
      return compile_error("no", 1);
    case '-':
      return {Status::skip, "no such arch"};
    case 'c':
      return {Status::skip, "no device takes it", Verified::compile};
    default:
      return {.status = Status::pass, .verified = Verified::run, .outputs = {{.digest = {letter}}}};
  }
}

Bisection bisect_line(const std::string& line, const BisectSettings& settings = {}) {
  return bisect(
      line.size(),
      [&](std::size_t index) { return Result{.verdict = verdict_for(line.at(index))}; }, settings);
}

std::string turns_of(const Bisection& found) {
  std::string text;
  for (const auto& [edge, kind, measure] : found.turns) {
    text +=
        fmt::format("{}{} {}-{}", text.empty() ? "" : ", ", name_of(kind), edge.before, edge.after);
  }
  return text;
}

TEST(Bisect, TriesAtMostLog2PlusTwoCandidates) {
  for (std::size_t count = 2; count <= 40; ++count) {
    for (std::size_t first = 1; first < count; ++first) {
      for (const std::string sides : {"1W", "E1", "12", "WE"}) {
        const Bisection found =
            bisect_line(std::string(first, sides[0]) + std::string(count - first, sides[1]));
        ASSERT_EQ(found.turns.size(), 1);
        ASSERT_EQ(found.turns[0].edge, (Edge{first - 1, first}));
        ASSERT_LE(found.steps.size(), std::bit_width(count - 1) + 2);
      }
    }
  }
}

TEST(Bisect, FollowsOneFault) {
  for (const auto& [line, turns] : std::vector<std::pair<std::string, std::string>>{
           {"1122wwwWW", "regressed 3-4"},
           {"1111E11WW", "regressed 6-7"},
           {"1111X11WW", "regressed 6-7"},
           {"11WWEWWWW", "regressed 1-2"},
           {"111E-WWWW", "regressed 2-5"},
           {"---11WW--", "regressed 4-5"},
           {"1WW111111", "regressed 0-1, fixed 2-3"},
           {"11112111E1", "regressed 7-8, fixed 8-9"},
           {"111211111", "drifted 2-3, drifted 3-4"},
           {"111222233", "drifted 6-7"},
           {"1111E1222", "drifted 5-6"},
           {"cccccEEEE", "regressed 4-5"},
           {"11cccEEEE", "regressed 1-5"},
           {"111-11111", ""},
       }) {
    EXPECT_EQ(turns_of(bisect_line(line)), turns) << line;
  }
  EXPECT_TRUE(bisect_line("111222233").has_other_changes);
  EXPECT_FALSE(bisect_line("111E-WWWW").has_other_changes);
}

TEST(Bisect, GivesUpEarlyWhereNoReleaseCanHelp) {
  EXPECT_EQ(bisect_line("ccccccccc").steps.size(), 2);
  EXPECT_FALSE(bisect_line("ccccccccc").is_decided());
  EXPECT_FALSE(bisect_line("---1-----").is_decided());
}

TEST(Bisect, FindsSomeChangeWheneverAllWouldListOne) {
  std::mt19937 random(3);
  for (int round = 0; round < 1000; ++round) {
    std::string line;
    for (std::size_t stretches = 2 + random() % 4; stretches > 0; --stretches) {
      const std::size_t length = 1 + random() % 5;
      line.append(length, "112WXE-"[random() % 7]);
    }
    std::vector<Edge> edges;
    for (std::size_t index = line.find_first_not_of('-'), next = 0;
         index != std::string::npos &&
         (next = line.find_first_not_of('-', index + 1)) != std::string::npos;
         index = next) {
      if (classify(verdict_for(line[index]), verdict_for(line[next]))) {
        edges.push_back({index, next});
      }
    }
    ASSERT_TRUE(std::ranges::equal(bisect_line(line, {.all = true}).turns, edges, {}, &Turn::edge))
        << line;
    const Bisection found = bisect_line(line);
    ASSERT_EQ(found.turns.empty(), edges.empty()) << line;
    for (const auto& [edge, kind, measure] : found.turns) {
      ASSERT_EQ(classify(verdict_for(line[edge.before]), verdict_for(line[edge.after])), kind);
      for (std::size_t index = edge.before + 1; index < edge.after; ++index) {
        ASSERT_TRUE(line[index] != line[edge.before] && line[index] != line[edge.after]) << line;
      }
    }
  }
}

/// Each candidate goes round its own letters, one for each try.
Bisection bisect_flaky(const std::vector<std::string>& candidates) {
  std::vector<std::size_t> tries(candidates.size());
  return bisect(candidates.size(),
                [&](std::size_t index) {
                  const std::string& letters = candidates[index];
                  return Result{.verdict = verdict_for(letters[tries[index]++ % letters.size()])};
                },
                {});
}

TEST(Bisect, OneFlakeMakesItDistrustEarlierPasses) {
  const Bisection found = bisect_flaky({"1", "1", "1", "111W", "111W", "111W", "1W", "W", "W"});
  EXPECT_EQ(turns_of(found), "regressed 2-3");
  EXPECT_TRUE(found.steps.at(3).result.is_flaky());
  EXPECT_EQ(found.steps.at(2).tries, tries_after_a_flake);
}

TEST(Bisect, StepsOverAFaultThatNeverRepeats) {
  const Bisection found = bisect_flaky({"1", "1", "W1111111111", "1", "W"});
  EXPECT_EQ(turns_of(found), "regressed 3-4");
  EXPECT_THAT(found.steps.at(2).result.verdict.reason, StartsWith("fail in only one of 10 tries"));
}

TEST(Bisect, BitsThatVaryFromRunToRunAreNoDrift) {
  EXPECT_EQ(turns_of(bisect_flaky({"12", "21", "34"})), "");
}

}  // namespace
}  // namespace kerndiff
