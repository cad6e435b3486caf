#include "harness/triage/bisect/row.hpp"

#include "harness/execute/live_supplier.hpp"
#include "harness/execute/toolkit_reference.hpp"
#include "harness/model/accuracy.hpp"
#include "harness/ptx/diff.hpp"
#include "harness/run/runner.hpp"

namespace kerndiff {
namespace {

/// A sweep measures drift only while it runs two toolkits side by side.
std::vector<Output> measure_drift(Matrix row, const Probe& older, const Probe& newer,
                                  unsigned threads) {
  row.toolkits = {older.toolkit, newer.toolkit};
  row.drivers = {newer.driver};
  const std::vector<Ran> ran = run_matrix(row, LiveSupplier(row), threads);
  return describe_change(ran.at(0).results.at(0), ran.at(1).results.at(0), ChangeKind::drifted)
      .drifted;
}

Evidence gather(const Matrix& row, const BisectedRow& found, const Turn& turn, const Probe& older,
                const Probe& newer, unsigned threads) {
  const Result& before = found.bisection.steps.at(turn.edge.before).result;
  const Result& after = found.bisection.steps.at(turn.edge.after).result;
  Evidence evidence{turn, describe_change(before, after, turn.kind)};
  Change& change = evidence.change;
  change.from = found.names[turn.edge.before];
  change.to = found.names[turn.edge.after];
  change.is_worse = turn.kind == ChangeKind::regressed;
  if (before.is_flaky() || after.is_flaky()) {
    change.kind = ChangeKind::flaky;
    change.is_worse = change.is_worse || after.is_flaky();
  }
  if (turn.kind == ChangeKind::drifted) {
    evidence.difference = first_other_value(row, older, newer);
    if (row.cases[0].sweep && !found.is_over_drivers) {
      change.drifted = measure_drift(row, older, newer, threads);
    }
  } else if (turn.kind != ChangeKind::warnings_changed) {
    const auto wrong = first_wrong_value(row.cases[0], after.verdict);
    evidence.difference = wrong ? wrong : first_wrong_value(row.cases[0], before.verdict);
  }
  if (!found.is_over_drivers && !older.code.ptx.empty() && !newer.code.ptx.empty()) {
    evidence.ptx_diff = diff_ptx(older.code.ptx, newer.code.ptx);
  }
  return evidence;
}

}  // namespace

BisectedRow bisect_row(const Matrix& row, Candidates& candidates, const BisectSettings& settings,
                       unsigned threads, const std::function<void(const std::string&)>& on_try) {
  BisectedRow found{candidates.names(), candidates.are_drivers()};
  std::map<std::size_t, Probe> probes;
  const auto attempt = [&](std::size_t index) {
    on_try(found.names[index]);
    Probe probe = candidates.probe(row, index, threads);
    Result result = probe.result;
    // It is the one release that is sure to lie before a difference from itself.
    if (!found.is_over_drivers && result.verdict.reason == own_reference_reason) {
      result.verdict = {Status::pass, "by definition: it is the case's reference"};
    }
    // Where tries differ, it is the code of a failing one that counts.
    if (!probes.contains(index) || is_failure(result.verdict.status)) {
      probes[index] = std::move(probe);
    }
    return result;
  };
  found.bisection = bisect(found.names.size(), attempt, settings);
  for (const Turn& turn : found.bisection.turns) {
    found.evidence.push_back(
        gather(row, found, turn, probes.at(turn.edge.before), probes.at(turn.edge.after), threads));
  }
  return found;
}

}  // namespace kerndiff
