#include "tests/helpers/helpers.hpp"
#include "tests/results/sample_results.hpp"

namespace kerndiff {
namespace {

/// For each result: known, stale, both unexpected and stale, unexpected, or none of these.
std::string marks(StoredRun run, const std::vector<KnownFailure>& known) {
  assess(run, {.known = known});
  std::string letters;
  for (const Result& result : run.record.results) {
    const std::size_t index = (result.stale.empty() ? 0 : 1) + (result.is_unexpected() ? 2 : 0);
    letters += result.known.empty() || result.is_unexpected() ? "-sub"[index] : 'k';
  }
  return letters;
}

std::vector<KnownFailure> proposed(std::string_view letters) {
  std::vector<KnownFailure> failures = propose_known(sample_row(letters).record, {});
  std::ranges::for_each(failures, [](KnownFailure& one) { one.place = "here"; });
  return failures;
}

TEST(Known, ProposedEntriesCoverJustTheFaultsThatWereSeen) {
  const std::vector<KnownFailure> failures = proposed("pffpfck");
  ASSERT_EQ(failures.size(), 2);
  ASSERT_EQ(failures[0].scope.toolkits.size(), 2);
  EXPECT_EQ(failures[0].scope.toolkits[0].text(), "12.1..12.2");
  EXPECT_EQ(marks(sample_row("pffpfck"), failures), "-kk-kku");
  EXPECT_EQ(marks(sample_row("ffffff"), failures), "ukkukb");
  EXPECT_THAT(propose_known(sample_row("pffpfck").record, failures), IsEmpty());
}

TEST(Known, ANewFaultCannotHideBehindAnOldOne) {
  EXPECT_EQ(marks(sample_row("fgmcpsi"), proposed("fffffff")), "kbbbs--");
  StoredRun run = sample_row("g");
  assess(run, {.known = proposed("f"), .baseline = sample_row("f")});
  EXPECT_EQ(run.record.conclusion.exit_status, ExitStatus::unexpected);
}

TEST(Known, AStaleEntryFailsOnlyOnRequest) {
  StoredRun run = sample_row("fp");
  assess(run, {.known = proposed("ff")});
  EXPECT_EQ(run.record.conclusion.exit_status, ExitStatus::fine);
  assess(run, {.known = proposed("ff"), .fails_if_stale = true});
  EXPECT_EQ(run.record.conclusion.reason, "a known failure is stale for 1 result");
}

TEST(Scope, EachPartNarrowsIt) {
  const ResultKey key{"math/sinf+ftz", "12.9.86", "system", "NVIDIA H100", "sm_90", Route::lto};
  const auto covers = [&](const Scope& scope) { return scope.covers(key, Depth::full, "13.0"); };
  const auto range = [](const char* text) {
    return std::vector{ReleaseRange::parse(text).value()};
  };
  EXPECT_TRUE(covers({{"x", "math/*"},
                      range("12.9"),
                      {"system"},
                      range("12.4.."),
                      {"*H100*"},
                      {"sm_90"},
                      {Route::lto},
                      {"default"},
                      {Depth::full}}));
  for (const char* text : {"12", "12.9.86", "..12.9", "12.9.86..12.9", "12.0..13", ".."}) {
    EXPECT_TRUE(covers({.toolkits = range(text)})) << text;
  }
  for (const Scope& scope : std::vector<Scope>{{.cases = {"math/sinf"}},
                                               {.toolkits = range("12.10..")},
                                               {.toolkits = range("..12.9.41")},
                                               {.drivers = {"emulator"}},
                                               {.driver_releases = range("..12.9")},
                                               {.devices = {"*A100*"}},
                                               {.archs = {"sm_80"}},
                                               {.routes = {Route::ptx}},
                                               {.option_sets = {"debug"}},
                                               {.depths = {Depth::quick}}}) {
    EXPECT_FALSE(covers(scope));
  }
}

}  // namespace
}  // namespace kerndiff
