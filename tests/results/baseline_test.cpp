#include <cmath>

#include "harness/judge/distance.hpp"
#include "tests/helpers/helpers.hpp"
#include "tests/results/sample_results.hpp"

namespace kerndiff {
namespace {

/// A run of case "a" as the letter says, and of another that passes.
StoredRun run_of(const char* folder, char letter, const std::string& toolkit = "13.0.88") {
  StoredRun run{folder, {.results = {sample_result('p', toolkit).value()}}};
  run.record.results[0].key.case_name = "steady";
  if (const std::optional<Result> result = sample_result(letter, toolkit)) {
    run.record.results.push_back(*result);
  }
  return run;
}

/// "regressed 1": the changes against the baseline, and the exit status.
std::string outcome(const StoredRun& older, StoredRun newer, Expectations expectations = {}) {
  expectations.baseline = older;
  assess(newer, expectations);
  std::string text;
  for (const Change& change : newer.record.changes) {
    text += change.is_against_baseline ? std::string(name_of(change.kind)) + ' ' : "";
  }
  return text + std::to_string(static_cast<int>(newer.record.conclusion.exit_status));
}

TEST(Baseline, OnlyWhatGotWorseFails) {
  for (const auto& [pair, expected] : std::vector<std::pair<std::string, std::string>>{
           {"pp", "0"},         {"ff", "0"},
           {"ii", "0"},         {"pf", "regressed 1"},
           {"fp", "fixed 0"},   {"pd", "drifted 0"},
           {"fg", "drifted 0"}, {"fm", "drifted 1"},
           {"mf", "drifted 0"}, {"fc", "error-changed 1"},
           {"-p", "added 0"},   {"-f", "added 1"},
           {"sp", "added 0"},   {"sf", "added 1"},
           {"ip", "added 0"},   {"if", "added 1"},
           {"p-", "missing 1"}, {"f-", "missing 1"},
           {"s-", "missing 0"}, {"ps", "now-skipped 1"},
           {"pk", "flaky 1"},   {"pi", "now-undecided 1"},
           {"kk", "flaky 1"},   {"fk", "flaky 1"},
           {"kf", "flaky 1"},   {"kp", "flaky 0"},
           {"-k", "added 1"}}) {
    EXPECT_EQ(outcome(run_of("old", pair[0]), run_of("new", pair[1])), expected) << pair;
  }
}

TEST(Baseline, AMuchLargerErrorIsWorse) {
  const auto giving = [](double got) {
    StoredRun run = run_of("run", 'f');
    Output& output = run.record.results.back().verdict.outputs[0];
    output.type = ScalarType::f32;
    const Bits have = from_double(output.type, got);
    const Bits want = from_double(output.type, 3);
    output.worst = Element{0, have, want, ulp_distance(output.type, have, want)};
    output.digest = std::to_string(have);
    return run;
  };
  EXPECT_EQ(outcome(giving(3 + 0x1p-22), giving(3 + 0x1p-20)), "drifted 0");
  EXPECT_EQ(outcome(giving(3 + 0x1p-22), giving(2.5)), "drifted 1");
  EXPECT_EQ(outcome(giving(2.5), giving(3 + 0x1p-22)), "drifted 0");
  EXPECT_EQ(outcome(giving(6), giving(7)), "drifted 0");
  EXPECT_EQ(outcome(giving(6), giving(60)), "drifted 1");
  EXPECT_EQ(outcome(giving(6), giving(NAN)), "drifted 1");
}

TEST(Baseline, DriftFailsOnRequest) {
  const Expectations strict{.failing_changes = {ChangeKind::drifted}};
  EXPECT_EQ(outcome(run_of("old", 'p'), run_of("new", 'd'), strict), "drifted 1");
  // Drift between toolkits is no news if the baseline has it too.
  EXPECT_EQ(outcome(sample_row("pd"), sample_row("pd"), strict), "0");
  StoredRun alone = sample_row("pd");
  assess(alone, strict);
  EXPECT_EQ(alone.record.conclusion.reason, "1 change for the worse: 1 drifted");
}

TEST(Baseline, AnEditedCaseIsNotBlamedOnTheToolkit) {
  for (const auto& [pair, expected] : {std::pair{"pf", "case-edited 1"},
                                       {"fp", "case-edited 0"},
                                       {"ps", "case-edited 1"},
                                       {"pd", "0"},
                                       {"fg", "0"}}) {
    StoredRun newer = run_of("new", pair[1]);
    newer.record.results[1].case_hash = "edited";
    EXPECT_EQ(outcome(run_of("old", pair[0]), newer, {.failing_changes = {ChangeKind::drifted}}),
              expected)
        << pair;
  }
}

TEST(Baseline, ALostCompileCheckIsLostCoverage) {
  StoredRun older = run_of("old", 's');
  older.record.results[1].verdict.verified = Verified::compile;
  EXPECT_EQ(outcome(older, run_of("new", 's')), "now-skipped 1");
}

TEST(Baseline, ASingleToolkitOrDriverIsASide) {
  const auto sides = [](const StoredRun& older, StoredRun newer) {
    assess(newer, {.baseline = older});
    const Change& change = newer.record.changes.at(0);
    return std::string(name_of(change.kind)) + ' ' + change.from + ' ' + change.to + ' ' +
           change.key.toolkit;
  };
  EXPECT_EQ(sides(run_of("old", 'p'), run_of("new", 'f')), "regressed old new 13.0.88");
  EXPECT_EQ(sides(run_of("old", 'p', "12.6.85"), run_of("new", 'f')),
            "regressed 12.6.85 13.0.88 13.0.88");
  EXPECT_EQ(sides(run_of("old", 'p', "12.6.85"), run_of("new", '-')),
            "missing 12.6.85 13.0.88 13.0.88");
  StoredRun on_gpu = run_of("new", 'f');
  for (Result& result : on_gpu.record.results) {
    result.key.driver = "system";
    result.key.device = "H100";
  }
  EXPECT_EQ(sides(run_of("old", 'p'), on_gpu), "regressed emulator system 13.0.88");
  EXPECT_EQ(outcome(sample_row("pp"), sample_row("p")), "missing 1");
}

TEST(Baseline, AShardMissesOnlyItsOwnCases) {
  std::size_t missing = 0;
  for (unsigned index = 1; index <= 5; ++index) {
    StoredRun empty{"new", {.shard = {index, 5}}};
    assess(empty, {.baseline = run_of("old", 'p')});
    missing += empty.record.changes.size();
    EXPECT_EQ(empty.record.conclusion.exit_status == ExitStatus::fine,
              empty.record.changes.empty());
  }
  EXPECT_EQ(missing, 2);
}

// Shards on different machines and releases must agree.
TEST(Shard, GoesByAStableHash) {
  EXPECT_TRUE((Shard{419, 1000}).holds("faults/mul24_widen"));
}

TEST(Flakes, AreAChangeOnAnyToolkit) {
  StoredRun run = sample_row("kpp");
  assess(run, {});
  ASSERT_EQ(run.record.changes.size(), 2);
  EXPECT_EQ(run.record.changes[0].kind, ChangeKind::flaky);
  EXPECT_EQ(run.record.changes[1].kind, ChangeKind::flaky);
  EXPECT_EQ(run.record.conclusion.exit_status, ExitStatus::unexpected);
}

}  // namespace
}  // namespace kerndiff
