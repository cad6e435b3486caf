#include "harness/results/costs.hpp"

#include "harness/results/checked_code.hpp"
#include "tests/helpers/helpers.hpp"
#include "tests/results/sample_results.hpp"

namespace kerndiff {
namespace {

using enum Measure;
using Figures = std::map<Measure, double>;

StoredRun costing(Figures before, Figures after, std::string_view letters = "pp") {
  StoredRun run = sample_row(letters);
  run.record.results[0].measurements.values = std::move(before);
  run.record.results[1].measurements.values = std::move(after);
  return run;
}

/// "costlier: stack 0 -> 16 bytes", or nothing.
std::string change_in(StoredRun run, const Expectations& expectations = {}) {
  assess(run, expectations);
  const std::vector<Change>& changes = run.record.changes;
  return changes.empty()
             ? ""
             : std::string(name_of(changes[0].kind)) + ": " + describe(changes[0].costs);
}

std::string change_of(Measure measure, double before, double after) {
  return change_in(costing({{measure, before}}, {{measure, after}}));
}

TEST(Costs, ACountMattersWhereItCrossesItsThreshold) {
  EXPECT_EQ(change_of(spill_bytes, 0, 4), "costlier: spills 0 -> 4 bytes");
  EXPECT_EQ(change_of(stack_bytes, 16, 0), "cheaper: stack 16 -> 0 bytes");
  EXPECT_EQ(change_of(stack_bytes, 16, 48), "");
  EXPECT_EQ(change_of(stack_bytes, 64, 128), "costlier: stack 64 -> 128 bytes");
  EXPECT_EQ(change_of(ptx_bytes, 1000, 9000), "");
  EXPECT_EQ(change_of(ptx_bytes, 100000, 149999), "");
  EXPECT_EQ(change_of(ptx_bytes, 100000, 150000), "costlier: PTX 100000 -> 150000 bytes");
  EXPECT_EQ(change_in(costing({}, {{spill_bytes, 400}})), "");
}

TEST(Costs, RegistersMatterAtAStepInOccupancy) {
  const auto between = [](double before, double warps_before, double after, double warps_after) {
    return change_in(costing({{registers, before}, {resident_warps, warps_before}},
                             {{registers, after}, {resident_warps, warps_after}}));
  };
  EXPECT_EQ(between(16, 64, 32, 64), "");
  EXPECT_EQ(between(32, 64, 33, 48), "costlier: registers 32 -> 33, resident warps 64 -> 48");
  EXPECT_EQ(between(32, 64, 32, 32), "");
}

TEST(Costs, ATimeCountsOnlyOnceItsCostlierSideIsMeasuredAgain) {
  const auto after_a_try_of = [](std::size_t side, double seconds) {
    StoredRun run = costing({{compile_cpu_s, 1}}, {{compile_cpu_s, 9}});
    const std::vector<Doubt> doubts = doubts_in(run.record, {});
    EXPECT_EQ(doubts.at(0).result, &run.record.results[1]);
    run.record.results[side].measurements.add_try({{{compile_cpu_s, seconds}}});
    return change_in(run);
  };
  EXPECT_EQ(change_of(compile_cpu_s, 1, 9), "");
  EXPECT_EQ(after_a_try_of(0, 1), "");
  EXPECT_EQ(after_a_try_of(1, 1.5), "");
  EXPECT_EQ(after_a_try_of(1, 8), "costlier: compile time 1 -> 8 s");
}

TEST(Costs, ATimeIsNotHeldAgainstTheSameWorkOrAnotherProcessor) {
  const auto against = [](const std::string& toolkit, const std::string& processor) {
    StoredRun older{"old",
                    {.results = {sample_result('p', toolkit).value()}, .processor = processor}};
    StoredRun newer{"new", {.results = {sample_result('p').value()}, .processor = "fast"}};
    older.record.results[0].measurements = {{{compile_cpu_s, 1}}};
    newer.record.results[0].measurements = {{{compile_cpu_s, 9}}, {compile_cpu_s}};
    return change_in(newer, {.baseline = older});
  };
  EXPECT_EQ(against("12.6.85", "fast"), "costlier: compile time 1 -> 9 s");
  EXPECT_EQ(against("13.0.88", "fast"), "");
  EXPECT_EQ(against("12.6.85", "faster"), "");
}

TEST(Costs, ARiseFailsOnlyOnRequestEvenBehindAnotherChange) {
  for (const std::string_view letters : {"pp", "pd"}) {
    StoredRun run = costing({{spill_bytes, 0}}, {{spill_bytes, 8}}, letters);
    assess(run, {});
    EXPECT_EQ(run.record.changes.at(0).kind,
              letters == "pp" ? ChangeKind::costlier : ChangeKind::drifted);
    EXPECT_EQ(run.record.conclusion.exit_status, ExitStatus::fine);
    assess(run, {.failing_changes = {ChangeKind::costlier}});
    EXPECT_EQ(run.record.conclusion.exit_status, ExitStatus::unexpected);
  }
  StoredRun falling = costing({{spill_bytes, 8}}, {{spill_bytes, 0}});
  assess(falling, {.failing_changes = {ChangeKind::costlier}});
  EXPECT_EQ(falling.record.conclusion.exit_status, ExitStatus::fine);
}

TEST(Costs, CodeCountsAsCheckedOnlyIfNothingWasWrongWithIt) {
  const auto has = [](std::string_view letters, const auto& edit) {
    StoredRun run = sample_row(letters);
    for (Result& result : run.record.results) {
      result.ptx_digest = result.code_digest = "same";
    }
    Result tonight = run.record.results[0];
    tonight.key.toolkit = "14.0.1";
    edit(tonight);
    return CheckedCode(run.record).has(tonight);
  };
  const auto as_it_is = [](Result& /*result*/) {};
  EXPECT_TRUE(has("p", as_it_is));
  for (const std::string_view letters : {"f", "i", "k", "pf"}) {
    EXPECT_FALSE(has(letters, as_it_is)) << letters;
  }
  EXPECT_FALSE(has("p", [](Result& result) { result.code_digest = "other"; }));
  EXPECT_FALSE(has("p", [](Result& result) { result.ptx_digest = "other"; }));
  EXPECT_FALSE(has("p", [](Result& result) { result.case_hash = "edited"; }));
}

}  // namespace
}  // namespace kerndiff
