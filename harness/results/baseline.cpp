#include "harness/results/baseline.hpp"

#include <array>
#include <map>

#include "harness/judge/fault.hpp"
#include "harness/model/identity.hpp"
#include "harness/results/costs.hpp"

namespace kerndiff {
namespace {

using KeyPart = std::string ResultKey::*;

/// The parts of a key that are ignored if each run has only one.
constexpr std::array<KeyPart, 4> side_parts{&ResultKey::toolkit, &ResultKey::driver,
                                            &ResultKey::device, &ResultKey::driver_version};

bool has_one(const std::vector<Result>& results, KeyPart part) {
  return !results.empty() && std::ranges::all_of(results, [&](const Result& result) {
    return result.key.*part == results[0].key.*part;
  });
}

/// Takes keys from one run to the other.
class Sides {
 public:
  Sides(const RunRecord& older, const RunRecord& newer) : older_(older), newer_(newer) {
    std::ranges::copy_if(side_parts, std::back_inserter(ignored_), [&](KeyPart part) {
      return has_one(older.results, part) && has_one(newer.results, part);
    });
  }

  ResultKey in_older(const ResultKey& key) const { return in(older_, key); }
  ResultKey in_newer(const ResultKey& key) const { return in(newer_, key); }

  /// Names a change's sides by the first thing in which they differ, if there is one.
  void name(Change& change, const ResultKey& older_key) const {
    const DriverRecord* before = older_.driver_of(older_key);
    const DriverRecord* after = newer_.driver_of(change.key);
    const auto* part = std::ranges::find_if(
        side_parts, [&](KeyPart one) { return older_key.*one != change.key.*one; });
    if (part != side_parts.end() && *part != &ResultKey::driver_version) {
      change.from = older_key.**part;
      change.to = change.key.**part;
    } else if (is_upgraded(older_key, change.key)) {
      change.from = older_key.driver + ' ' + older_key.driver_version;
      change.to = change.key.driver + ' ' + change.key.driver_version;
    } else if (before != nullptr && after != nullptr && !after->is_emulated &&
               before->cuda_release != after->cuda_release) {
      change.from = before->name + " for CUDA " + before->cuda_release;
      change.to = after->name + " for CUDA " + after->cuda_release;
    }
  }

  static bool is_upgraded(const ResultKey& older, const ResultKey& newer) {
    return !older.driver_version.empty() && !newer.driver_version.empty() &&
           older.driver_version != newer.driver_version;
  }

 private:
  ResultKey in(const RunRecord& run, ResultKey key) const {
    for (const KeyPart part : ignored_) {
      key.*part = run.results[0].key.*part;
    }
    return key;
  }

  const RunRecord& older_;
  const RunRecord& newer_;
  std::vector<KeyPart> ignored_;
};

/// The same before and after an upgrade. A driver that is named by its version keeps its branch.
ResultKey without_driver_version(ResultKey key) {
  if (const std::string version = std::exchange(key.driver_version, "");
      !version.empty() && key.driver.ends_with(version)) {
    key.driver.erase(key.driver.size() - version.size() + version.find('.'));
  }
  return key;
}

bool is_undecided(Status status) {
  return status == Status::inconclusive || status == Status::error;
}

/// Whether there is something to lose.
bool checked_anything(const Verdict& verdict) {
  return is_decided(verdict.status) || verdict.verified;
}

/// Whether the two were not given the same thing to do.
bool is_edited(const Result& older, const Result& newer) {
  const auto is_sweep = [](const Result& result) {
    return !result.verdict.outputs.empty() && result.verdict.outputs[0].accuracy;
  };
  const bool has_other_header = std::ranges::any_of(newer.headers, [&](const auto& header) {
    const auto before = older.headers.find(header.first);
    return before != older.headers.end() && before->second != header.second;
  });
  return older.case_hash != newer.case_hash || has_other_header ||
         (older.depth != newer.depth && (is_sweep(older) || is_sweep(newer)));
}

bool shares_failure(const Result& older, const Result& newer) {
  return is_failure(newer.verdict.status) && !older.is_flaky() && newer.stale.empty() &&
         is_no_worse_than(fault_of(newer.verdict), fault_of(older.verdict));
}

/// A result without a digest is from before ptxas's warnings and notes were all kept.
bool only_gains_ptxas_warnings(const Result& older, const Result& newer) {
  const std::set<std::string> before = warning_identities(older.verdict.diagnostics);
  std::vector<Diagnostic> rest = newer.verdict.diagnostics;
  std::erase_if(rest, [&](const Diagnostic& one) {
    return one.tool == Tool::ptxas && !before.contains(identity_of(one));
  });
  return older.ptx_digest.empty() && !newer.ptx_digest.empty() &&
         rest.size() < newer.verdict.diagnostics.size() && warning_identities(rest) == before;
}

std::optional<ChangeKind> kind_between(const Result& older, const Result& newer) {
  const Verdict& before = older.verdict;
  const Verdict& after = newer.verdict;
  const std::optional<ChangeKind> kind = classify(older, newer);
  if (kind == ChangeKind::flaky) {
    return kind;
  }
  if (kind == ChangeKind::warnings_changed && only_gains_ptxas_warnings(older, newer)) {
    return std::nullopt;
  }
  if (is_undecided(before.status) && is_decided(after.status)) {
    return ChangeKind::added;
  }
  if (is_decided(before.status) && is_undecided(after.status)) {
    return ChangeKind::now_undecided;
  }
  const bool stay_skipped = before.status == Status::skip && after.status == Status::skip;
  return stay_skipped && before.verified && !after.verified ? ChangeKind::now_skipped : kind;
}

std::optional<Change> change_between(const Result& older, const Result& newer) {
  std::optional<ChangeKind> kind = kind_between(older, newer);
  const bool loses_coverage = kind == ChangeKind::now_undecided ||
                              (kind == ChangeKind::now_skipped && checked_anything(older.verdict));
  const bool is_worse = loses_coverage || newer.is_unexpected();
  if (kind && kind != ChangeKind::flaky && is_edited(older, newer)) {
    // Of course an edited case gives other bits and messages.
    const bool is_news = is_worse || (older.verdict.status != newer.verdict.status &&
                                      newer.verdict.skip_cause != SkipCause::same_code);
    kind = is_news ? ChangeKind::case_edited : classify(cost_changes(older, newer));
  }
  if (!kind) {
    return std::nullopt;
  }
  Change change = describe_change(older, newer, *kind);
  change.drifted.clear();  // That is drift from the toolkit before.
  change.is_worse = is_worse && !is_about_cost(*kind);
  return change;
}

Change one_sided(const ResultKey& key, const Result& result, ChangeKind kind) {
  Change change{.key = key, .kind = kind, .from_status = {}, .to_status = {}};
  if (kind == ChangeKind::added) {
    change.to_status = result.verdict.status;
    change.reason = printable(result.verdict.reason);
    change.is_worse = result.is_unexpected();
  } else {
    change.from_status = result.verdict.status;
    change.is_worse = checked_anything(result.verdict);
  }
  return change;
}

void point_to_passing_code(Result& newer, const Result& older, const Path& folder) {
  if (newer.passing_code || !is_failure(newer.verdict.status) ||
      older.verdict.status != Status::pass) {
    return;
  }
  for (const std::string& artifact : older.artifacts) {
    if (artifact.ends_with(".ptx")) {
      newer.passing_code = {older.key.toolkit, std::filesystem::absolute(folder / artifact)};
    }
  }
}

/// Compile times from another model of processor tell nothing about the compilers.
std::optional<Change> change_across_machines(Result older, const Result& newer) {
  older.measurements.values.erase(Measure::compile_cpu_s);
  return change_between(older, newer);
}

}  // namespace

std::vector<const Result*> counterparts_in(const RunRecord& baseline, const RunRecord& run) {
  const Sides sides(baseline, run);
  std::map<ResultKey, const Result*> unpaired;
  for (const Result& result : baseline.results) {
    if (run.shard.holds(result.key.case_name)) {
      unpaired.emplace(result.key, &result);
    }
  }
  std::vector<const Result*> counterparts;
  for (const Result& newer : run.results) {
    const auto pair = unpaired.extract(sides.in_older(newer.key));
    counterparts.push_back(pair ? pair.mapped() : nullptr);
  }
  std::multimap<ResultKey, const Result*> of_other_versions;
  for (const auto& [key, result] : unpaired) {
    of_other_versions.emplace(without_driver_version(key), result);
  }
  for (std::size_t index = 0; index < counterparts.size() && !of_other_versions.empty(); ++index) {
    const ResultKey key = without_driver_version(sides.in_older(run.results[index].key));
    if (const auto [first, end] = of_other_versions.equal_range(key);
        counterparts[index] == nullptr && first != end) {
      counterparts[index] = of_other_versions.extract(first).mapped();
    }
  }
  return counterparts;
}

std::vector<Change> hold_against(RunRecord& run, const std::string& name,
                                 const StoredRun& baseline) {
  const Sides sides(baseline.record, run);
  const auto named = [&](Change change, const ResultKey& older_key) {
    change.is_against_baseline = true;
    change.from = baseline.folder.string();
    change.to = name;
    sides.name(change, older_key);
    return change;
  };
  const bool is_same_machine = !run.processor.empty() && run.processor == baseline.record.processor;
  const std::vector<const Result*> counterparts = counterparts_in(baseline.record, run);
  std::vector<Change> changes;
  std::set<DriverUpgrade> upgrades;
  std::set<ResultKey> accounted_for;
  for (std::size_t index = 0; index < counterparts.size(); ++index) {
    Result& newer = run.results[index];
    const Result* older = counterparts[index];
    newer.is_as_in_baseline = older != nullptr && shares_failure(*older, newer);
    if (older == nullptr) {
      changes.push_back(
          named(one_sided(newer.key, newer, ChangeKind::added), sides.in_older(newer.key)));
      continue;
    }
    accounted_for.insert(older->key);
    if (std::optional<Change> change = is_same_machine ? change_between(*older, newer)
                                                       : change_across_machines(*older, newer)) {
      changes.push_back(named(std::move(*change), older->key));
      point_to_passing_code(newer, *older, baseline.folder);
    }
    if (Sides::is_upgraded(older->key, newer.key)) {
      upgrades.insert({newer.key.driver, older->key.driver_version, newer.key.driver_version});
    }
    if (has_same_ptx_but_other_code(*older, newer)) {
      add_other_code(run.other_code, named({newer.key}, older->key));
    }
  }
  for (const Result& older : baseline.record.results) {
    if (run.shard.holds(older.key.case_name) && accounted_for.insert(older.key).second) {
      changes.push_back(
          named(one_sided(sides.in_newer(older.key), older, ChangeKind::missing), older.key));
    }
  }
  run.baseline = {
      baseline.folder.string(), baseline.record.started, {upgrades.begin(), upgrades.end()}};
  return changes;
}

}  // namespace kerndiff
