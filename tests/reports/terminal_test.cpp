#include <fcntl.h>

#include "reports/failures.hpp"
#include "reports/matrix.hpp"
#include "reports/progress.hpp"
#include "reports/summary.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

/// One result for each letter, on toolkits 1, 2 and so on: pass, fail, skip, or a pass that drifts.
void add_row(std::vector<Result>& results, const std::string& name, std::string_view letters) {
  for (std::size_t index = 0; index < letters.size(); ++index) {
    const char letter = letters[index];
    const Status status = letter == 'f'   ? Status::fail
                          : letter == 's' ? Status::skip
                                          : Status::pass;
    results.push_back(
        {.key = {name, std::to_string(index + 1), "emulator", "emulator", "sm_80"},
         .verdict = {status, "because", Verified::run, false, {}, {{.digest = {letter}}}},
         .repeat = {"kerndiff", "run", name}});
  }
}

bool is_unexpected(const Result& result) {
  return result.is_unexpected();
}

TEST(ToolkitMatrix, ShowsOnlyWhatDiffersAndMergesEqualNeighbours) {
  std::vector<Result> results;
  add_row(results, "steady", "ppppp");
  add_row(results, "new_arch", "ssppp");
  EXPECT_EQ(format_toolkit_matrix(results, {}), "");
  add_row(results, "window", "ppffp");
  add_row(results, "drift", "ppddd");
  EXPECT_EQ(format_toolkit_matrix(results, {}),
            "What differs by toolkit (* drifted: other bits than the toolkit before)\n"
            "                  1     3      5\n"
            "                  ..2   ..4\n"
            "  window (sm_80)  pass  fail   pass\n"
            "  drift (sm_80)   pass  pass*  pass\n\n");
}

TEST(Failures, EachStandsOnceWithItsValuesAndCommand) {
  std::vector<Result> results;
  add_row(results, "my case", "fffpf");
  results[0].verdict.outputs = {
      {.name = "out",
       .type = ScalarType::f32,
       .mismatches = 1,
       .worst = Element{3, 0x80000000, 0},
       .inputs_of_worst = {{"x[3]", Buffer::filled(ScalarType::i8, 1, 255)}}}};
  results[0].artifacts = {"code.ptx"};
  EXPECT_EQ(format_failures(results, "dir", {}, is_unexpected),
            "FAIL my case: because\n"
            "  on      1..3, 5 (sm_80, ptx, emulator)\n"
            "  input   x[3] = -1 (0xff)\n"
            "  got     out[3] = -0 (0x80000000)\n"
            "  want    out[3] = 0 (0x00000000)\n"
            "  rule    equal bits\n"
            "  ptx     dir/code.ptx\n"
            "  repeat  kerndiff run 'my case'\n\n");
}

TEST(Summary, CountsSkipsByReason) {
  std::vector<Result> results;
  add_row(results, "case", "ssfp");
  const Tally tally(results);
  EXPECT_EQ(format_summary(tally, conclude(tally, 5), "out/results.json", {}),
            "Skipped 2: because\nResults: out/results.json\n"
            "FAILED: 1 unexpected result (1 pass, 1 fail, 2 skip)\n");
}

std::string progress_of(const std::vector<Result>& results, const Terminal& terminal) {
  std::array<char, 4096> text{};
  std::FILE* stream = fmemopen(text.data(), text.size(), "w");
  {
    Progress progress(stream, terminal, results.size());
    for (const Result& result : results) {
      progress.add(result);
    }
  }
  std::fclose(stream);
  return text.data();
}

TEST(Progress, IsABarOnATerminalAndPlainLinesInALog) {
  std::vector<Result> results;
  add_row(results, "case", "fp");
  EXPECT_THAT(progress_of(results, {}),
              StartsWith("[1/2] fail case (1, sm_80, ptx, emulator): because\n"));
  EXPECT_THAT(progress_of(results, {.interactive = true}),
              AllOf(HasSubstr("\r\x1b[K[############            ] 1/2, 1 failed  case"),
                    Not(HasSubstr("\n"))));
}

TEST(Terminal, UsersTextCannotSteerIt) {
  std::vector<Result> results;
  add_row(results, "evil\x1b]0;title\a", "pf");
  results[1].verdict.reason = "\x1b[2J";
  EXPECT_THAT(format_toolkit_matrix(results, {}) + format_failures(results, "", {}, is_unexpected) +
                  progress_of(results, {}),
              AllOf(HasSubstr("evil\\x1b]0;title\\x07"), Not(HasSubstr("\x1b"))));
}

TEST(Terminal, HasColourOnlyOnATerminalWithoutNoColor) {
  const Descriptor tty(posix_openpt(O_RDWR | O_NOCTTY));
  const Descriptor log(open("/dev/null", O_WRONLY));
  const ScopedVariable kind("TERM", "xterm");
  const ScopedVariable unset("NO_COLOR", "");
  EXPECT_EQ(Terminal::detect(tty.get()).paint("x", Colour::red), "\x1b[31mx\x1b[0m");
  EXPECT_EQ(Terminal::detect(log.get()).paint("x", Colour::red), "x");
  const ScopedVariable set("NO_COLOR", "1");
  EXPECT_EQ(Terminal::detect(tty.get()).paint("x", Colour::red), "x");
}

}  // namespace
}  // namespace kerndiff
