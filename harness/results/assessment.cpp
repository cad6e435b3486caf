#include "harness/results/assessment.hpp"

#include <fmt/format.h>

#include <map>
#include <set>

#include "harness/results/baseline.hpp"

namespace kerndiff {
namespace {

/// Says which toolkits had launches skipped and made none, or is empty. A shard cannot tell.
std::string describe_idle_toolkits(const RunRecord& run) {
  std::set<std::string_view> accounted_for;
  for (const Result& result : run.results) {
    if (result.verdict.verified == Verified::run) {
      accounted_for.insert(result.key.toolkit);
    }
  }
  std::vector<std::string> idle;
  std::string cause;
  for (const Result& result : run.results) {
    if (result.verdict.skip_cause == SkipCause::launch_prevented &&
        accounted_for.insert(result.key.toolkit).second) {
      idle.push_back(result.key.toolkit);
      cause = cause.empty() ? printable(result.verdict.reason) : cause;
    }
  }
  return idle.empty() || run.shard.count > 1
             ? ""
             : fmt::format(
                   "no kernel was launched with toolkit {}: {}; to check only compiles, give "
                   "--allow-no-launch",
                   join(idle, ", "), cause);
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
  if (const std::string idle = expectations.allows_no_launch ? "" : describe_idle_toolkits(run);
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

void assess(StoredRun& run, const Expectations& expectations) {
  RunRecord& record = run.record;
  if (expectations.known) {
    mark_known(record, *expectations.known);
  }
  record.baseline.reset();
  record.changes.clear();
  std::ranges::for_each(record.results, [](Result& one) { one.is_as_in_baseline = false; });
  if (const std::optional<StoredRun>& baseline = expectations.baseline) {
    record.baseline = {baseline->folder.string(), baseline->record.started};
    record.changes = hold_against(record, run.folder.string(), *baseline);
  }
  std::ranges::move(changes_within(record.results), std::back_inserter(record.changes));
  for (Change& change : record.changes) {
    change.is_worse =
        change.is_worse || (change.is_against_baseline == record.baseline.has_value() &&
                            expectations.failing_changes.contains(change.kind));
  }
  record.deciders = find_deciders(record.results);
  record.conclusion = conclude_run(record, expectations);
}

}  // namespace kerndiff
