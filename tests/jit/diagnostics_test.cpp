#include "harness/jit/diagnostics.hpp"

#include <fmt/core.h>

#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

std::string summary_of(const Diagnostic& one) {
  return fmt::format("{}|{}|{}|{}|{}|{}|{}", name_of(one.severity), name_of(one.tool),
                     name_of(one.error_class), one.code, one.file, one.line, one.message);
}

std::vector<std::string> summaries(std::string_view log, Stage stage = Stage::compile,
                                   bool failed = true) {
  std::vector<std::string> all;
  for (const Diagnostic& one :
       read_log(log, stage, stage == Stage::link ? Tool::nvjitlink : Tool::nvvm, failed)) {
    all.push_back(summary_of(one));
  }
  return all;
}

TEST(Diagnostics, KnowsEachCompilersLines) {
  for (const auto& [line, want] : std::vector<std::pair<std::string, std::string>>{
           {"nvrtc: error: bad --std", "error|front-end|compile|||0|bad --std"},
           {"nvrtc: warning: old arch", "warning|front-end|compile|||0|old arch"},
           {"Command-line error: bad macro", "error|front-end|compile|||0|bad macro"},
           {"k.cu(3): error: f(2): error: x", "error|front-end|compile||k.cu|3|f(2): error: x"},
           {"k.cu(3): warning #177-D: f(2): Error: x",
            "warning|front-end|compile|177-D|k.cu|3|f(2): Error: x"},
           {"my (1).cu(2): catastrophic error: gone", "error|front-end|compile||my (1).cu|2|gone"},
           {"k.cu(4): error #20011-D: host", "error|front-end|compile|20011-D|k.cu|4|host"},
           {"k.cu(3): error: Internal Compiler Error (codegen): \"x\"",
            "error|front-end|compile||k.cu|3|Internal Compiler Error (codegen): \"x\""},
           {"k.cu(1): Error: overflow", "error|nvvm|compile||k.cu|1|overflow"},
           {"LLVM ERROR: cycle", "error|nvvm|compile|||0|cycle"},
           {"Error: cycle", "error|nvvm|compile|||0|cycle"},
           {"error: cycle", "error|nvvm|compile|||0|cycle"},
           {"k.cu(3): Warning: local", "warning|nvvm|compile||k.cu|3|local"},
           {"Warning: k.cu(3): Warning: local", "warning|nvvm|compile||k.cu|3|local"},
           {"warning: k.cu(3): Warning: local", "warning|nvvm|compile||k.cu|3|local"},
           {"warning: k.cu:3:1: local", "warning|nvvm|compile||k.cu|3|local"},
           {"m (5, 7): parse expected opcode", "error|nvvm|compile||m|5|parse expected opcode"},
           {"libnvvm : error: -frob", "error|nvvm|compile|||0|-frob"},
           {"b.ll: link error: error: Linking globals named 'k'",
            "error|nvvm|link||b.ll|0|Linking globals named 'k'"},
           {"error: Error: :  Function `k' Basic Block `': \n  context:   %y = call\n  No pow\n",
            "error|nvvm|compile|||0|No pow (in 'k')"},
           {"ptxas application ptx input, line 25; error   : no", "error|ptxas|compile|||25|no"},
           {"ptxas k.ptx, line 9; fatal   : no", "error|ptxas|compile||k.ptx|9|no"},
           {"ptxas error   : too much", "error|ptxas|compile|||0|too much"},
           {"ptxas warning : Stack size", "warning|ptxas|compile|||0|Stack size"},
           {"ptxas fatal   : Unresolved extern function 'g'",
            "error|ptxas|link|||0|Unresolved extern function 'g'"},
       }) {
    EXPECT_THAT(summaries("chatter\n" + line + "\n", Stage::compile, false), ElementsAre(want));
  }
}

TEST(Diagnostics, KnowsTheLinkersLinesAndTakesATrailerOnlyForWantOfBetter) {
  const auto of_link = [](const char* log) { return summaries(log, Stage::link); };
  EXPECT_THAT(of_link("ERROR 9: finish\n@E@error   : Undefined reference to 'f'"),
              ElementsAre("error|nvjitlink|link|||0|Undefined reference to 'f'"));
  EXPECT_THAT(of_link("ptxas fatal   : bad\nERROR NVJITLINK_ERROR_PTX_COMPILE: JIT the PTX (a)"),
              ElementsAre("error|ptxas|compile|||0|bad"));
  EXPECT_THAT(of_link("unrecognized option: -frob"),
              ElementsAre("error|nvjitlink|link|||0|unrecognized option: -frob"));
  EXPECT_THAT(of_link("ERROR 9: bad input:a"),
              ElementsAre("error|nvjitlink|link|||0|ERROR 9: bad input:a"));
  EXPECT_THAT(summaries(" Error: unsupported operation"),
              ElementsAre(HasSubstr("unsupported operation")));
}

TEST(Diagnostics, PutsTheRootCauseFirstAndFoldsRepeats) {
  const std::vector<Diagnostic> all = read_log(
      "k.cu(1): warning #177-D: variable \"error\" was declared but never referenced\n"
      "  error: f(1): error: no;\n"
      "Remark: The warnings can be suppressed with \"-diag-suppress <warning-number>\"\n"
      "k.cu(2): error: the real one\n"
      "          detected during instantiation of \"f\" at line 3\n"
      "k.cu(3): note #3328-D: error: a candidate\n"
      "k.cu(3): error: another\n"
      "k.cu(9): error: the real one\n"
      "Error limit reached.\n"
      "3 errors detected in the compilation of \"k.cu\".\n"
      "Compilation terminated.\n"
      "ptxas fatal   : Ptx assembly aborted due to errors\n",
      Stage::compile, Tool::nvvm, true);
  ASSERT_EQ(all.size(), 3);
  EXPECT_EQ(all[2].severity, Severity::warning);
  Failure failure;
  adopt_errors(failure, all);
  EXPECT_EQ(failure.message, "k.cu(2): error: the real one");
  EXPECT_EQ(failure.count, 2);
  EXPECT_THAT(failure.further_messages, ElementsAre("k.cu(3): error: another"));
}

TEST(Diagnostics, AnUnmarkedLineIsAnErrorOnlyAfterAFailure) {
  const char* log = "warning: k.cu:3:1: w\n\nCircular dependency\n";
  EXPECT_EQ(summaries(log).at(0), "error|nvvm|compile|||0|Circular dependency");
  EXPECT_THAT(summaries(log, Stage::compile, false), ElementsAre(StartsWith("warning")));
  EXPECT_THAT(summaries(""), IsEmpty());
}

TEST(Diagnostics, ADriversLogGivesItsRootCauseToo) {
  const Failure failure = with_driver_log_read(
      {.stage = Stage::load,
       .error_class = ErrorClass::load,
       .message = "ptxas application ptx input, line 3; warning : odd",
       .further_messages = {"ptxas application ptx input, line 7; error   : Unknown symbol 'x'",
                            "ptxas fatal   : Ptx assembly aborted due to errors"}});
  EXPECT_EQ(summary_of(failure.cause.value()), "error|ptxas|load|||7|Unknown symbol 'x'");
  EXPECT_EQ(failure.message, failure.cause->text);

  const Failure emulated = with_driver_log_read(
      {.stage = Stage::load, .message = "line 4: bad", .further_messages = {"line 4: bad"}});
  EXPECT_EQ(summary_of(emulated.cause.value()), "error|driver|load|||4|bad");
  EXPECT_EQ(emulated.count, 1);
}

}  // namespace
}  // namespace kerndiff
