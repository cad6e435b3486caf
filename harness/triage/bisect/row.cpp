#include "harness/triage/bisect/row.hpp"

#include "harness/ptx/diff.hpp"
#include "harness/results/costs.hpp"
#include "harness/sweep/sweep.hpp"

namespace kerndiff {
namespace {

/// A sweep measures drift only while it runs two toolkits side by side.
std::vector<Output> measure_drift(Executor& executor, const Case& sweep, const CaseRun& older,
                                  const CaseRun& newer) {
  const std::vector<CaseRun> runs =
      run_sweep(executor, sweep, std::array{older.setting, newer.setting});
  return describe_change(runs.at(0).result, runs.at(1).result, ChangeKind::drifted).drifted;
}

Evidence gather(Executor& executor, const Case& test_case, const BisectedRow& found,
                const Turn& turn, const CaseRun& older, const CaseRun& newer) {
  const Result& before = found.bisection.steps.at(turn.edge.before).result;
  const Result& after = found.bisection.steps.at(turn.edge.after).result;
  Evidence evidence{turn, describe_change(before, after, turn.kind)};
  Change& change = evidence.change;
  change.from = found.names[turn.edge.before];
  change.to = found.names[turn.edge.after];
  change.is_between_drivers = found.is_over_drivers;
  change.is_worse = turn.kind == ChangeKind::regressed;
  if (const std::optional<Measure> measure = turn.measure) {
    if (std::ranges::count(change.costs, *measure, &CostChange::measure) == 0) {
      change.costs.insert(change.costs.begin(), {*measure, before.measurements.values.at(*measure),
                                                 after.measurements.values.at(*measure)});
    }
    change.reason = describe(change.costs);
  }
  if (!turn.measure && (before.is_flaky() || after.is_flaky())) {
    change.kind = ChangeKind::flaky;
    change.is_worse = change.is_worse || after.is_flaky();
  }
  if (turn.kind == ChangeKind::drifted) {
    evidence.difference = first_other_value(executor, test_case, older, newer);
    if (test_case.sweep && !found.is_over_drivers) {
      change.drifted = measure_drift(executor, test_case, older, newer);
    }
  } else if (turn.kind < ChangeKind::drifted) {
    const auto wrong = first_wrong_value(test_case, after.verdict);
    evidence.difference = wrong ? wrong : first_wrong_value(test_case, before.verdict);
  }
  if (!found.is_over_drivers && !older.code.ptx.empty() && !newer.code.ptx.empty()) {
    evidence.ptx_diff = diff_ptx(older.code.ptx, newer.code.ptx);
  }
  return evidence;
}

}  // namespace

BisectedRow bisect_row(Executor& executor, const BisectRow& row, Candidates& candidates,
                       const BisectSettings& settings,
                       const std::function<void(const std::string&)>& on_try) {
  BisectedRow found{candidates.names(), candidates.are_drivers()};
  std::map<std::size_t, CaseRun> runs;
  const auto attempt = [&](std::size_t index) {
    on_try(found.names[index]);
    CaseRun run = candidates.run(executor, row.test_case, row.setting, index);
    Result result = run.result;
    // It is the one release that is sure to lie before a difference from itself.
    if (!found.is_over_drivers && result.verdict.skip_cause == SkipCause::own_reference) {
      result.verdict = {Status::pass, "by definition: it is the case's reference"};
    }
    // Where tries differ, it is the code of a failing one that counts.
    if (!runs.contains(index) || is_failure(result.verdict.status)) {
      runs[index] = std::move(run);
    }
    return result;
  };
  found.bisection = bisect(found.names.size(), attempt, settings);
  for (const Turn& turn : found.bisection.turns) {
    found.evidence.push_back(gather(executor, row.test_case, found, turn, runs.at(turn.edge.before),
                                    runs.at(turn.edge.after)));
  }
  return found;
}

}  // namespace kerndiff
