#include "harness/ptx/statements.hpp"

#include <gmock/gmock.h>

#include <random>

#include "harness/ptx/diff.hpp"
#include "harness/ptx/interface.hpp"
#include "harness/ptx/link.hpp"

namespace kerndiff::ptx {
namespace {

using namespace ::testing;

std::vector<std::string_view> texts_of(std::string_view text) {
  std::vector<std::string_view> texts;
  for (const Statement& statement : StatementReader(text)) {
    texts.push_back(statement.text);
  }
  return texts;
}

Statement first_of(std::string_view text) {
  return StatementReader(text).peek();
}

TEST(Statements, EndWhereTheGrammarSaysAndNotWithTheLine) {
  EXPECT_THAT(texts_of(".target sm_80, debug .global .u8 a[2] = {1, 2}; // not; this\n"
                       ".entry k() .pragma \"};\"; { .loc 1 2 3 top: mov.b64\n%rd1, {%r1, %r2}; }"
                       ".section .debug_str { $L: .b8 1 }"),
              ElementsAre(".target sm_80, debug", ".global .u8 a[2] = {1, 2};",
                          ".entry k() .pragma \"};\";", "{", ".loc 1 2 3", "top:",
                          "mov.b64\n%rd1, {%r1, %r2};", "}", ".section .debug_str { $L: .b8 1 }"));
}

TEST(Statements, HaveTheirParts) {
  const Statement load = first_of("\n@!%p1 ld .shared::cta.v2.f32 {%f1, %f2}, [tile + 8] ;");
  EXPECT_EQ(load.line, 2);
  EXPECT_EQ(load.guard, "@!%p1");
  EXPECT_EQ(load.mnemonic, "ld.shared::cta.v2.f32");
  EXPECT_THAT(load.operands(), ElementsAre("{%f1, %f2}", "[tile + 8]"));
  const Statement conversion = first_of("cvt.rzi.s32.f64 %r1, %fd1;");
  EXPECT_EQ(conversion.result_type(), "s32");
  EXPECT_EQ(conversion.type(), "f64");
}

TEST(Statements, FitPatternsByWholeWords) {
  const Statement sum = first_of("atom.shared::cta.add.noftz.bf16x2 %r1, [a], %r2;");
  for (const char* pattern : {"atom", "red|atom <float> add", "* shared", "atom !global|local"}) {
    EXPECT_TRUE(sum.is(pattern)) << pattern;
  }
  for (const char* pattern : {"ato", "add", "atom ftz", "atom add !<float>", "* atom"}) {
    EXPECT_FALSE(sum.is(pattern)) << pattern;
  }
}

TEST(Queries, AreNotMisledByNamesCommentsAndStrings) {
  const std::string text =
      ".file 1 \"bar.sync\" .entry bar() { bar: /* bar.sync 0; */ bra end; end: }";
  EXPECT_FALSE(has_instruction(text, {"bar"}));
  EXPECT_TRUE(has_instruction(text, {"bar", "bra"}));
  EXPECT_FALSE(has_word(text, ".sync"));
  EXPECT_TRUE(has_word(text, ".entry"));
  EXPECT_FALSE(has_loop(text));
  EXPECT_TRUE(has_loop("top: @%p1 bra.uni top;"));
}

TEST(Rewriting, KeepsAllElseByteForByte) {
  const auto drop_stores = [](const Statement& statement) {
    return statement.is("st") ? std::optional<std::string>("{}") : std::nullopt;
  };
  EXPECT_EQ(rewrite_statements("\t@%p st.u8 [a], 1; // st.u8 [b], 2;\r\n\xff ret;", drop_stores),
            "\t{} // st.u8 [b], 2;\r\n\xff ret;");
}

TEST(AnyText, LosesNoTokenAndEqualsItself) {
  constexpr auto pieces = std::to_array<std::string_view>(
      {".entry", ".func", ".global", ".extern", ".loc", ".file", ".section", ".reg", ".b32",
       "k",      "%r1",   "1",       "{",       "}",    "(",     ")",        "[",    "]",
       ";",      ",",     ":",       "=",       "<",    "@",     "\"",       "\\",   "/*",
       "*/",     "//",    "\xff",    "\n",      " ",    " "});
  std::mt19937 random(5);
  for (int round = 0; round < 3000; ++round) {
    std::string text;
    for (auto length = random() % 40; length > 0; --length) {
      text += pieces[random() % pieces.size()];
    }
    std::string read;
    for (const Statement& statement : StatementReader(text)) {
      read.append(statement.blanks).append(statement.text);
    }
    ASSERT_TRUE(text.starts_with(read) &&
                Lexer(std::string_view(text).substr(read.size())).is_done())
        << text;
    ASSERT_EQ(diff_ptx(text, "\n" + text), "") << text;
    ASSERT_EQ(kernels_in(text).size(), kernels_in("// .entry more() {}\n" + text).size()) << text;
    ASSERT_EQ(join_ptx(std::vector<NamedPtx>{{"a", text}}).ptx,
              join_ptx(std::vector<NamedPtx>{{"a", text}, {"b", ""}}).ptx);
  }
}

// A reader that is quadratic in any of these would not end within the time limit of a test.
TEST(AnyText, MayBeHugeAndNeverClose) {
  for (const char* piece :
       {"/* ", "\\\"", "{", "(", ".entry k(", "mov {", ".global .u8 a[", "1e+"}) {
    std::string text;
    while (text.size() < 1 << 20) {
      text += piece;
    }
    EXPECT_THAT(unresolved_functions(".extern .func f(); " + text), IsEmpty());
    EXPECT_FALSE(has_loop(text));
  }
}

}  // namespace
}  // namespace kerndiff::ptx
