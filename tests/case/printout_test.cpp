#include "harness/model/printout.hpp"

#include <algorithm>
#include <random>

#include "harness/model/assertions.hpp"
#include "harness/support/text.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

Printout fold(std::string_view text, std::size_t step = 1000) {
  PrintoutReader reader;
  for (std::size_t start = 0; start < text.size(); start += step) {
    reader.read(text.substr(start, step));
  }
  return reader.finish();
}

TEST(Printout, IsTheSameInAnyOrderAndAnyPieces) {
  std::vector<std::string> lines{std::string(200'000, 'x')};
  for (std::size_t index = 0; index < 3 * kept_line_limit; ++index) {
    lines.push_back(std::to_string(index % (kept_line_limit + 500)));
  }
  const Printout ordered = fold(join(lines, "\n"));
  std::ranges::shuffle(lines, std::mt19937(1));
  EXPECT_TRUE(fold(join(lines, "\n") + "\n", 7) == ordered);
  EXPECT_EQ(ordered.line_count, lines.size());
  EXPECT_EQ(ordered.lines.size(), kept_line_limit);
  EXPECT_EQ(ordered.lines[10], (PrintedLine{"10", 3}));
}

TEST(Printout, NoticesWhatItDoesNotKeep) {
  const std::string start(100'000, 'x');
  EXPECT_NE(fold(start + "12").line_digest, fold(start + "21").line_digest);
  EXPECT_NE(fold(start + "12").lines, fold(start + "21").lines);
  EXPECT_EQ(fold(start + "12").byte_digest, fold(start + "21").byte_digest);
  EXPECT_NE(fold("a\na\n").line_digest, fold("b\nb\n").line_digest);
}

TEST(Printout, TakesAllNansAlikeAndNothingElse) {
  EXPECT_TRUE(fold("x = -nan,  -nan") == fold("x = nan,   nan"));
  EXPECT_FALSE(fold("-0 -inf") == fold("0 inf"));
  EXPECT_EQ(fold("1 -nanosecond \x1b").lines[0].text, "1 -nanosecond \\x1b");
}

TEST(Assertions, AreFoldedWithTheLowestThreadFirst) {
  Assertions seen;
  seen.read("/a/k.cu:9: f(): block: [0,1,0], thread: [0,0,0] Assertion `b` failed.");
  seen.read("k.cu:3: f(): block: [1,0,0], thread: [7,0,0] Assertion `a` failed.");
  seen.read("something else");
  seen.read("k.cu:3: f(): block: [1,0,0], thread: [2,0,0] Assertion `a` failed.");
  ASSERT_EQ(seen.failed.size(), 2);
  EXPECT_EQ(seen.threads, 3);
  EXPECT_THAT(seen.failed[0].message, HasSubstr("thread: [2,0,0]"));
  EXPECT_EQ(seen.failed[0].threads, 2);
  EXPECT_EQ(seen.failed[1].file, "k.cu");
}

}  // namespace
}  // namespace kerndiff
