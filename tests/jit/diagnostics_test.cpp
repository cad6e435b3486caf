#include "harness/jit/diagnostics.hpp"

#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

TEST(Diagnostics, KnowsEachToolsErrorLine) {
  for (const std::string line : {
           "k.cu(3): error: identifier \"x\" is undefined",
           "my file.cu(2): catastrophic error: cannot open source file \"a.h\"",
           "k.cu(1): Error: Formal parameter space overflowed",
           "k.cu(4): error #20011-D: calling a host function",
           "nvrtc: error: invalid value for --std (-std)",
           "Command-line error: invalid macro definition",
           "LLVM ERROR: Circular dependency found in global variable set",
           "error: Circular dependency found in global variable set",
           "ptxas application ptx input, line 25; error   : Unknown symbol",
           "ptxas fatal   : Unexpected non-ASCII character encountered on line 26",
       }) {
    EXPECT_EQ(find_cause("some chatter\n" + line + "\n", "").message, line);
  }
}

TEST(Diagnostics, IsNotMisledByWarningsOrEchoedSource) {
  const Cause cause = find_cause(
      "k.cu(1): warning #177-D: variable \"error\" was declared but never referenced\n"
      "  error: f(1): error: no;\n"
      "k.cu(2): error: the real one\n"
      "k.cu(3): error: another\n"
      "k.cu(9): error: the real one\n"
      "3 errors detected in the compilation of \"k.cu\".\n",
      "");
  EXPECT_EQ(cause.message, "k.cu(2): error: the real one");
  EXPECT_EQ(cause.count, 2);
  EXPECT_THAT(cause.further_messages, ElementsAre("k.cu(3): error: another"));
}

TEST(Diagnostics, FallsBackOnStderrAndThenOnAnUnmarkedLine) {
  EXPECT_EQ(find_cause("k.cu(1): warning: w\n", "LLVM ERROR: gone\n").message, "LLVM ERROR: gone");
  EXPECT_EQ(find_cause("warning: k.cu:3:1: w\n\nCircular dependency\n", "").message,
            "Circular dependency");
  EXPECT_EQ(find_cause("", "").message, "");
}

}  // namespace
}  // namespace kerndiff
