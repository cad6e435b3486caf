// How a campaign resumes and retries, with scripted verdicts in the place of an executor.

#include "harness/run/campaign.hpp"

#include <csignal>
#include <deque>
#include <map>

#include "harness/judge/fault.hpp"
#include "harness/run/plan_record.hpp"
#include "harness/support/error.hpp"
#include "tests/helpers/helpers.hpp"

namespace kerndiff {
namespace {

Verdict ended_by(int signal, Status status) {
  const Ending ending{Ending::Kind::signalled, signal};
  return {status, "it died", Verified::compile, false,
          failure_of(ending, Stage::compile, "the compiler", "")};
}

Case named(const std::string& name) {
  return {.name = name, .hash = name, .program = {{{"/k.cu", "source"}}}};
}

const Verdict passed{Status::pass};
const Verdict crashed = ended_by(SIGSEGV, Status::crash);

/// Case "a" on two toolkits, and then case "b" on both.
class Campaigns : public InFolder {
 protected:
  /// Starts a sitting, which takes up whatever an earlier one has journalled.
  Campaign& open(std::vector<KnownFailure> known_bugs = {}) {
    campaign_.reset();
    journal_.reset();
    output_.reset();
    record = start_record(matrix_, {});
    output_.emplace(folder() / "out", Start::resume);
    journal_.emplace(*output_, record, matrix_.cases, true);
    const auto run = [this](std::span<const Job> jobs, const RunListener& listener) {
      for (std::size_t position = 0; position < jobs.size(); ++position) {
        listener.finished(position, {next_run(jobs[position])});
      }
    };
    const auto ptx_of = [](const Job& /*job*/) { return "passing code"; };
    return campaign_.emplace(matrix_, ResultSource{run, ptx_of}, *output_, *journal_,
                             record.results,
                             Campaign::Settings{.known_bugs = std::move(known_bugs)});
  }

  void retry(Campaign& campaign, unsigned retries) const {
    while (campaign.count_unconfirmed(retries) > 0) {
      campaign.rerun_unconfirmed(retries, quiet);
    }
  }

  /// What each try gives, by names such as "a 12.6". Once those are used up, it passes.
  std::map<std::string, std::deque<Verdict>> script;
  std::vector<std::string> tried;
  /// The run is cut short at this try.
  std::string fatal;
  RunRecord record;
  const Campaign::Listener quiet{[](const Result& /*result*/) {}};

 private:
  CaseRun next_run(const Job& job) {
    const Case& test_case = matrix_.cases[job.test_case];
    const Setting setting = setting_of(matrix_, job, 0);
    const std::string name = test_case.name + ' ' + setting.release();
    if (name == fatal) {
      throw Error("the power is cut");
    }
    tried.push_back(name);
    std::deque<Verdict>& verdicts = script[name];
    verdicts.push_back(passed);
    CaseRun run = not_run(test_case, setting, verdicts.front());
    verdicts.pop_front();
    run.code.ptx = "code";
    return run;
  }

  Matrix matrix_{
      .cases = {named("a"), named("b")},
      .toolkits = {{{{12, 6}}}, {{{13, 0}}}},
      .drivers = {{"emulator",
                   "",
                   {.name = "emulator", .is_emulator = true, .loaded_file = write("driver", "")}}}};
  std::optional<OutputFolder> output_;
  std::optional<Journal> journal_;
  std::optional<Campaign> campaign_;
};

TEST_F(Campaigns, OnlyAnUnexpectedFailureIsTriedAgain) {
  script = {{"a 13.0", {crashed, crashed, crashed}}, {"b 12.6", {crashed}}, {"b 13.0", {crashed}}};
  Campaign& campaign = open();
  campaign.run_missing(quiet);
  record.results[2].known = "a known failure";
  record.results[3].is_as_in_baseline = true;
  tried.clear();
  retry(campaign, 2);
  EXPECT_THAT(tried, ElementsAre("a 13.0", "a 13.0"));
  EXPECT_EQ(record.results[1].reruns.size(), 2);
  EXPECT_FALSE(record.results[1].is_flaky());
}

TEST_F(Campaigns, ATryThatEndsOtherwiseMakesAFlakeAndKeepsTheFirstVerdict) {
  script = {{"a 12.6", {crashed, passed}},
            {"a 13.0", {crashed, ended_by(SIGABRT, Status::crash)}},
            {"b 12.6", {crashed, {Status::error, "no memory"}, crashed, crashed}}};
  Campaign& campaign = open();
  campaign.run_missing(quiet);
  retry(campaign, 3);
  for (const Result& flake : std::span(record.results).first(2)) {
    EXPECT_TRUE(flake.is_flaky());
    EXPECT_EQ(flake.reruns.size(), 1);
    EXPECT_EQ(flake.verdict.error->code_name, "SIGSEGV");
  }
  EXPECT_FALSE(record.results[2].is_flaky()) << "the harness's own error is no flake";
}

TEST_F(Campaigns, ResumingRunsWhatIsMissingAndWhatEndedInAnError) {
  script = {{"a 12.6", {crashed}}, {"a 13.0", {{Status::error, "no memory"}}}};
  fatal = "b 13.0";
  EXPECT_EQ(error_of([&] { open().run_missing(quiet); }), "the power is cut");
  fatal.clear();
  tried.clear();
  Campaign& resumed = open();
  EXPECT_EQ(resumed.count_missing(), 2);
  resumed.run_missing(quiet);
  EXPECT_THAT(tried, ElementsAre("a 13.0", "b 13.0"));
  EXPECT_EQ(record.results[0].verdict.status, Status::crash);
  EXPECT_EQ(record.results[1].verdict.status, Status::pass);
}

TEST_F(Campaigns, ResumingKeepsEarlierRetriesButNotOneThatWasKilled) {
  script = {{"a 12.6", {crashed, crashed}},
            {"a 13.0", {crashed, ended_by(SIGKILL, Status::error)}}};
  Campaign& first = open();
  first.run_missing(quiet);
  retry(first, 1);
  tried.clear();
  retry(open(), 1);
  EXPECT_THAT(tried, ElementsAre("a 13.0"));
}

TEST_F(Campaigns, AFailureGetsItsCodeItsKnownBugAndAPassToCompareWith) {
  script = {{"a 13.0", {crashed}}};
  Campaign& campaign = open(
      {{.scope = {.cases = {"a"}}, .signature = signature_of(crashed), .reason = "an old bug"}});
  campaign.run_missing(quiet);
  campaign.keep_passing_code();
  EXPECT_THAT(record.results[0].artifacts, IsEmpty());
  const Result& failure = record.results[1];
  EXPECT_EQ(failure.artifacts.size(), 1);
  EXPECT_THAT(failure.known_bug, HasSubstr("an old bug"));
  ASSERT_TRUE(failure.passing_code);
  EXPECT_EQ(failure.passing_code->toolkit, "12.6");
}

}  // namespace
}  // namespace kerndiff
