#include "reports/topics.hpp"

#include <fmt/core.h>

#include "tests/helpers/helpers.hpp"
#include "tests/reports/sample_run.hpp"

namespace kerndiff {
namespace {

std::vector<std::string> topics_in(StoredRun& run, const Expectations& expectations = {}) {
  assess(run, expectations);
  std::vector<std::string> lines;
  for (const Topic& topic : topics_of(RunIndex(run.record))) {
    lines.push_back(
        fmt::format("{}|{}|{}|{}", topic.label, topic.cases, topic.toolkits, topic.history));
  }
  return lines;
}

TEST(Topics, ComeWorstFirstWithTheirHistory) {
  StoredRun run;
  add_results(run, "accepted", "kkkkk");
  add_results(run, "always", "fffff");
  add_results(run, "unsteady", "~    ");
  add_results(run, "window", "pfffp");
  add_results(run, "lately", "ppppc");
  add_results(run, "broken", "eeeee");
  EXPECT_THAT(topics_in(run),
              ElementsAre("error|broken|12.1..12.5|", "crash|lately|12.5|regressed in 12.5",
                          "fail|window|12.2..12.4|regressed in 12.2; fixed in 12.5",
                          "fail|always|12.1..12.5|", "flaky|unsteady|12.1|",
                          "fail|accepted|12.1..12.5|", "fixed|window|12.5|from 12.4"));
}

TEST(Topics, ACompilersMessageJoinsCasesButACrashDoesNot) {
  StoredRun run;
  for (const char* name : {"a", "b"}) {
    add_results(run, name, "fc");
  }
  for (Result& result : run.record.results) {
    const bool crashed = result.verdict.status == Status::crash;
    result.verdict.error = {.kind = crashed ? Failure::Kind::crash : Failure::Kind::reported,
                            .message = "the same"};
  }
  std::vector<std::string> topics = topics_in(run);
  topics.resize(3);
  EXPECT_THAT(topics, ElementsAre("crash|a|12.2|", "crash|b|12.2|", "fail|a, b|12.1|"));
}

TEST(Topics, AgainstABaselineLostCoverageComesBeforeOldFaults) {
  StoredRun before;
  StoredRun run;
  for (const auto& [name, older, newer] : {std::tuple{"old", "ff", "ff"},
                                           {"gone", "pp", "  "},
                                           {"skipped", "pp", "ps"},
                                           {"new", "pp", "fp"}}) {
    add_results(before, name, older);
    add_results(run, name, newer);
  }
  EXPECT_THAT(topics_in(run, {.baseline = before}),
              ElementsAre("fail|new|12.1|regressed since the baseline; fixed in 12.2",
                          "now-skipped|skipped|12.2|since the baseline",
                          "missing|gone|12.1, 12.2|since the baseline", "fail|old|12.1, 12.2|"));
}

TEST(Topics, AComponentThatComesAndGoesIsOnePieceOfNews) {
  StoredRun run;
  add_results(run, "a", "pspsp", "no linker");
  add_results(run, "b", "pspsp", "no linker");
  EXPECT_THAT(topics_in(run),
              ElementsAre("now-skipped|a, b|12.2, 12.4|", "added|a, b|12.3, 12.5|"));
}

TEST(RunIndex, OrdersToolkitsAsVersions) {
  const StoredRun run = run_of("        ppp");
  EXPECT_THAT(RunIndex(run.record).toolkits(), ElementsAre("12.9", "12.10", "12.11"));
}

}  // namespace
}  // namespace kerndiff
