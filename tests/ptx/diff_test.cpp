#include "harness/ptx/diff.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "harness/ptx/alignment.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

using ::testing::AllOf;
using ::testing::ElementsAre;

std::string kernel(std::string_view body, std::string_view name = "k") {
  return fmt::format(
      ".visible .entry {}()\n{{\n\t.reg .pred \t%p<9>;\n\t.reg .b32 \t%r<99>;\n{}}}\n", name, body);
}

std::vector<std::string> changed_lines(std::string_view older, std::string_view newer) {
  const std::string diff = diff_ptx(older, newer);
  std::vector<std::string> lines;
  for (const std::string_view line : split(diff, '\n')) {
    if (line.starts_with('+') || line.starts_with('-')) {
      lines.emplace_back(line);
    }
  }
  return lines;
}

const std::string start = "mov.u32 %r1, %tid.x;\nmov.u32 %r2, %tid.y;\n";

TEST(PtxDiff, IgnoresAllThatMeansNothing) {
  EXPECT_EQ(diff_ptx("// V12.0\n.version 8.0\n.entry k()\n{\n.reg .f32 %f<3>;\n.loc 1 2 3\n"
                     ".local .b8 __local_depot0[8];\n$L__tmp0:\n$L__BB0_1:\n"
                     "neg.f32 %f2, %f1; // why\nbra $L__BB0_1;\n}\n.file 1 \"a.cu\"\n"
                     ".section .debug_str\n{\n.b8 1\n}\n",
                     "/* V13\n */.version 9.0\n.entry k()\n{\n.reg .b32 %r<8>;\n"
                     ".local .b8 __local_depot2[8];\nBB2_7:\n"
                     "\tneg.f32 \t%r5, %r7;\r\n\nbra BB2_7;\n}"),
            "");
  EXPECT_EQ(diff_ptx("", ""), "");
}

TEST(PtxDiff, ShowsAnInsertionAloneThoughItShiftsAllNumbers) {
  EXPECT_EQ(diff_ptx(kernel(start + "add.s32 %r3, %r1, %r2;\nst.u32 [a], %r3;\n"),
                     kernel(start + "add.s32 %r3, %r1, %r1;\nadd.s32 %r4, %r1, %r2;\n"
                                    "st.u32 [a], %r4;\n")),
            "@@ -2,6 +2,7 @@\n {\n mov.u32 %r1, %tid.x;\n mov.u32 %r2, %tid.y;\n"
            "+add.s32 %r3_new, %r1, %r1;\n add.s32 %r3, %r1, %r2;\n st.u32 [a], %r3;\n }\n");
}

TEST(PtxDiff, ShowsEachChangeOfDataFlow) {
  const std::string older = kernel(start + "sub.s32 %r3, %r1, %r2;\n");
  EXPECT_THAT(changed_lines(older, kernel(start + "sub.s32 %r3, %r2, %r1;\n")),
              ElementsAre("-sub.s32 %r3, %r1, %r2;", "+sub.s32 %r3, %r2, %r1;"));
  EXPECT_THAT(changed_lines(older, kernel(start + "sub.s32 %r7, %r1, %r1;\n")),
              ElementsAre("-sub.s32 %r3, %r1, %r2;", "+sub.s32 %r3, %r1, %r1;"));
  const std::string rest = "exit;\n@%p2 bra A;\n@%p3 bra B;\nA:\ntrap;\nB:\nret;\n";
  EXPECT_THAT(changed_lines(kernel("@%p1 bra A;\n" + rest), kernel("@%p1 bra B;\n" + rest)),
              ElementsAre("-@%p1 bra A;", "+@%p1 bra B;"));
  EXPECT_THAT(changed_lines(kernel("mov.u32 %r1, %envreg1;\n"), kernel("mov.u32 %r1, %envreg2;\n")),
              ElementsAre("-mov.u32 %r1, %envreg1;", "+mov.u32 %r1, %envreg2;"));
}

TEST(PtxDiff, IgnoresATypeOnlyWhereItMeansNothing) {
  EXPECT_EQ(
      diff_ptx(kernel("@%p1 ld.global.f32 %r1, [a];\n"), kernel("@%p1 ld.global.b32 %r1, [a];\n")),
      "");
  EXPECT_NE(diff_ptx(kernel("ld.u8 %r1, [a];\n"), kernel("ld.s8 %r1, [a];\n")), "");
  EXPECT_NE(diff_ptx(kernel("ld.u8 %r1, [a];\n"), kernel("ld.b16 %r1, [a];\n")), "");
  EXPECT_NE(diff_ptx(kernel("add.u32 %r1, 1, 1;\n"), kernel("add.f32 %r1, 1, 1;\n")), "");
}

TEST(PtxDiff, EachFunctionHasNamesOfItsOwn) {
  EXPECT_EQ(diff_ptx(kernel(start, "f") + kernel(start),
                     kernel(start, "f") + kernel("mov.u32 %r2, %tid.x;\nmov.u32 %r1, %tid.y;\n")),
            "");
}

TEST(PtxDiff, IsSafeToPrint) {
  EXPECT_EQ(diff_ptx("", ".pragma \"//\x1b\";"), "@@ -0,0 +1,1 @@\n+.pragma \"//\\x1b\";\n");
}

/// Each instruction reads two earlier results.
std::string random_body(unsigned seed, std::size_t count, std::size_t first_register) {
  std::mt19937 random(seed);
  std::string body;
  for (std::size_t index = 1; index <= count; ++index) {
    const std::array operations{"add", "sub", "min", "max"};
    const std::array draws{random(), random(), random()};
    body +=
        fmt::format("{}.s32 %r{}, %r{}, %r{};\n", operations[draws[0] % 4], first_register + index,
                    first_register + draws[1] % index, first_register + draws[2] % index);
  }
  return body;
}

TEST(PtxDiff, FindsOneChangeInALongFunctionBehindALongInsertion) {
  const std::vector<std::string> lines = changed_lines(
      kernel(random_body(1, 20000, 0) + "ret;\n"),
      kernel(random_body(2, 3000, 0), "added") + kernel(random_body(1, 20000, 17) + "trap;\n"));
  EXPECT_EQ(lines.size(), 3003 + 2);
  EXPECT_THAT(lines, AllOf(::testing::Contains("-ret;"), ::testing::Contains("+trap;")));
}

TEST(Alignment, IsAsLongAsCanBeForShortSequences) {
  std::mt19937 random(9);
  for (int round = 0; round < 2000; ++round) {
    std::vector<std::uint64_t> older(random() % 20);
    std::vector<std::uint64_t> newer(random() % 20);
    std::ranges::generate(older, [&] { return random() % 4; });
    std::ranges::generate(newer, [&] { return random() % 4; });
    std::vector longest(older.size() + 1, std::vector<std::size_t>(newer.size() + 1));
    for (std::size_t row = 0; row < older.size(); ++row) {
      for (std::size_t column = 0; column < newer.size(); ++column) {
        longest[row + 1][column + 1] =
            older[row] == newer[column]
                ? longest[row][column] + 1
                : std::max(longest[row][column + 1], longest[row + 1][column]);
      }
    }
    ASSERT_EQ(align(older, newer).size(), longest.back().back());
  }
}

TEST(Alignment, GivesRisingPairsOfEqualKeysAtAnySize) {
  std::mt19937 random(7);
  for (const std::size_t size : {0, 1, 5, 1024, 1025, 3000, 60000}) {
    for (const unsigned alphabet : {2U, 500U, 100000U}) {
      std::vector<std::uint64_t> older(size);
      std::vector<std::uint64_t> newer(size / 2 + random() % (size + 1));
      std::ranges::generate(older, [&] { return random() % alphabet; });
      std::ranges::generate(newer, [&] { return random() % alphabet; });
      Match next;
      for (const Match match : align(older, newer)) {
        ASSERT_TRUE(match.older >= next.older && match.newer >= next.newer);
        ASSERT_EQ(older.at(match.older), newer.at(match.newer));
        next = {match.older + 1, match.newer + 1};
      }
      EXPECT_EQ(align(older, older).size(), size);
    }
  }
}

}  // namespace
}  // namespace kerndiff
