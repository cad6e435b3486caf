#include "harness/results/assessment.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "harness/results/baseline.hpp"

namespace kerndiff {
namespace {

/// Says which toolkits, or drivers, had launches skipped and made none, or is empty. A shard cannot
/// tell.
std::string describe_idle(const RunRecord& run, std::string ResultKey::* part, const char* noun) {
  std::set<std::string_view> accounted_for{""};
  for (const Result& result : run.results) {
    if (result.verdict.verified == Verified::run ||
        result.verdict.skip_cause == SkipCause::same_code) {
      accounted_for.insert(result.key.*part);
    }
  }
  std::vector<std::string> idle;
  std::string cause;
  for (const Result& result : run.results) {
    if (result.verdict.skip_cause == SkipCause::launch_prevented &&
        accounted_for.insert(result.key.*part).second) {
      idle.push_back(result.key.*part);
      cause = cause.empty() ? printable(result.verdict.reason) : cause;
    }
  }
  return idle.empty() || run.shard.count > 1
             ? ""
             : fmt::format(
                   "no kernel was launched with {} {}: {}; to check only compiles, give "
                   "--allow-no-launch",
                   noun, join(idle, ", "), cause);
}

std::string describe_idle(const RunRecord& run) {
  const std::string toolkits = describe_idle(run, &ResultKey::toolkit, "toolkit");
  return toolkits.empty() ? describe_idle(run, &ResultKey::driver_version, "driver") : toolkits;
}

bool is_failing(const Change& change, const std::set<ChangeKind>& failing) {
  // Another kind of change may stand in front of a rise in cost.
  return failing.contains(change.kind) ||
         (failing.contains(ChangeKind::costlier) && change.is_costlier());
}

bool has_lost_gpu(const RunRecord& run, const std::optional<StoredRun>& baseline) {
  return baseline && std::ranges::any_of(run.drivers, &DriverRecord::is_fallback) &&
         !std::ranges::all_of(baseline->record.drivers, &DriverRecord::is_emulated);
}

Conclusion conclude_run(const RunRecord& run, const Expectations& expectations) {
  if (!run.missing_shards.empty()) {
    return {ExitStatus::broken, counted(run.missing_shards.size(), "shard") + " did not arrive"};
  }
  if (has_lost_gpu(run, expectations.baseline)) {
    return {ExitStatus::broken,
            "the baseline ran on a GPU, but this run found none and fell back on the emulator"};
  }
  const Tally tally(run.results);
  Conclusion conclusion = conclude(tally, run.baseline ? 100 : expectations.inconclusive_limit);
  if (run.shard.count > 1 && tally.count(Status::skip) == tally.total()) {
    conclusion = {ExitStatus::fine, "nothing unexpected in this shard"};
  }
  if (const std::string idle = expectations.allows_no_launch ? "" : describe_idle(run);
      !idle.empty() && conclusion.exit_status != ExitStatus::broken) {
    return {ExitStatus::broken, idle};
  }
  const std::string worse = describe_worse(run.changes);
  const bool is_fine = conclusion.exit_status == ExitStatus::fine;
  if (!worse.empty() &&
      (is_fine || (run.baseline && conclusion.exit_status != ExitStatus::broken))) {
    return {ExitStatus::unexpected, worse};
  }
  if (is_fine && expectations.fails_if_stale && tally.stale() > 0) {
    return {ExitStatus::unexpected,
            "a known failure is stale for " + counted(tally.stale(), "result")};
  }
  return is_fine && run.baseline ? Conclusion{ExitStatus::fine, "nothing got worse"} : conclusion;
}

}  // namespace

std::string describe_worse(std::span<const Change> changes) {
  std::map<ChangeKind, std::size_t> counts;
  std::size_t total = 0;
  for (const Change& change : changes) {
    if (change.is_worse) {
      ++counts[change.kind];
      ++total;
    }
  }
  std::vector<std::string> parts;
  for (const auto& [kind, count] : counts) {
    parts.push_back(fmt::format("{} {}", count, name_of(kind)));
  }
  return total == 0 ? "" : counted(total, "change") + " for the worse: " + join(parts, ", ");
}

std::vector<Doubt> doubts_in(const RunRecord& run, const Expectations& expectations) {
  std::vector<Doubt> doubts;
  for (const Neighbours& pair : neighbours_in(run.results)) {
    std::ranges::copy(doubts_about(*pair.older, *pair.newer), std::back_inserter(doubts));
  }
  const auto counterparts = expectations.baseline
                                ? counterparts_in(expectations.baseline->record, run)
                                : std::vector<const Result*>{};
  for (std::size_t index = 0; index < counterparts.size(); ++index) {
    if (const Result* older = counterparts[index]) {
      std::ranges::copy_if(doubts_about(*older, run.results[index]), std::back_inserter(doubts),
                           [&](const Doubt& doubt) { return doubt.result != older; });
    }
  }
  return doubts;
}

void assess(StoredRun& run, const Expectations& expectations) {
  RunRecord& record = run.record;
  if (expectations.known) {
    mark_known(record, *expectations.known);
  }
  record.baseline.reset();
  record.changes.clear();
  record.other_code.clear();
  std::ranges::for_each(record.results, [](Result& one) { one.is_as_in_baseline = false; });
  if (const std::optional<StoredRun>& baseline = expectations.baseline) {
    record.changes = hold_against(record, run.folder.string(), *baseline);
  }
  std::ranges::move(changes_within(record.results), std::back_inserter(record.changes));
  for (Change& change : record.changes) {
    change.is_worse =
        change.is_worse || (change.is_against_baseline == record.baseline.has_value() &&
                            is_failing(change, expectations.failing_changes));
  }
  for (const Neighbours& pair : neighbours_in(record.results)) {
    if (has_same_ptx_but_other_code(*pair.older, *pair.newer)) {
      Change sides{pair.newer->key};
      pair.name(sides);
      add_other_code(record.other_code, sides);
    }
  }
  record.deciders = find_deciders(record.results);
  record.conclusion = conclude_run(record, expectations);
}

}  // namespace kerndiff
