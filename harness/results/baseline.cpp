#include "harness/results/baseline.hpp"
#include "harness/judge/fault.hpp"

#include <array>
#include <map>

namespace kerndiff {
namespace {

using KeyPart = std::string ResultKey::*;

/// The parts of a key that are ignored if each run has only one.
constexpr std::array<KeyPart, 3> side_parts{&ResultKey::toolkit, &ResultKey::driver,
                                            &ResultKey::device};

bool has_one(const std::vector<Result>& results, KeyPart part) {
  return !results.empty() && std::ranges::all_of(results, [&](const Result& result) {
    return result.key.*part == results[0].key.*part;
  });
}

/// Takes keys from one run to the other, and names the two sides.
class Sides {
 public:
  Sides(const StoredRun& older, const RunRecord& newer, std::string newer_name)
      : older_(older), newer_(newer), newer_name_(std::move(newer_name)) {
    std::ranges::copy_if(side_parts, std::back_inserter(ignored_), [&](KeyPart part) {
      return has_one(older.record.results, part) && has_one(newer.results, part);
    });
  }

  ResultKey in_older(const ResultKey& key) const { return in(older_.record, key); }
  ResultKey in_newer(const ResultKey& key) const { return in(newer_, key); }

  void name(Change& change) const {
    const ResultKey older_key = in_older(change.key);
    const DriverRecord* before = older_.record.driver_of(older_key);
    const DriverRecord* after = newer_.driver_of(change.key);
    change.is_against_baseline = true;
    change.from = older_.folder.string();
    change.to = newer_name_;
    const auto differs = [&](KeyPart part) { return older_key.*part != change.key.*part; };
    if (const auto part = std::ranges::find_if(ignored_, differs); part != ignored_.end()) {
      change.from = older_key.**part;
      change.to = change.key.**part;
    } else if (before != nullptr && after != nullptr && !after->is_emulated &&
               before->cuda_release != after->cuda_release) {
      change.from = before->name + " for CUDA " + before->cuda_release;
      change.to = after->name + " for CUDA " + after->cuda_release;
    }
  }

 private:
  ResultKey in(const RunRecord& run, ResultKey key) const {
    for (const KeyPart part : ignored_) {
      key.*part = run.results[0].key.*part;
    }
    return key;
  }

  const StoredRun& older_;
  const RunRecord& newer_;
  std::string newer_name_;
  std::vector<KeyPart> ignored_;
};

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

std::optional<ChangeKind> kind_between(const Result& older, const Result& newer) {
  const Verdict& before = older.verdict;
  const Verdict& after = newer.verdict;
  const std::optional<ChangeKind> kind = classify(older, newer);
  if (kind == ChangeKind::flaky) {
    return kind;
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
    const bool is_news = is_worse || older.verdict.status != newer.verdict.status;
    kind = is_news ? std::optional(ChangeKind::case_edited) : std::nullopt;
  }
  if (!kind) {
    return std::nullopt;
  }
  Change change = describe_change(older, newer, *kind);
  change.drifted.clear();  // That is drift from the toolkit before.
  change.is_worse = is_worse;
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

}  // namespace

std::vector<Change> hold_against(RunRecord& run, const std::string& name,
                                 const StoredRun& baseline) {
  const Sides sides(baseline, run, name);
  std::map<ResultKey, const Result*> unpaired;
  for (const Result& result : baseline.record.results) {
    if (run.shard.holds(result.key.case_name)) {
      unpaired.emplace(result.key, &result);
    }
  }
  std::vector<Change> changes;
  for (Result& newer : run.results) {
    const auto pair = unpaired.extract(sides.in_older(newer.key));
    newer.is_as_in_baseline = pair && shares_failure(*pair.mapped(), newer);
    if (!pair) {
      changes.push_back(one_sided(newer.key, newer, ChangeKind::added));
    } else if (std::optional<Change> change = change_between(*pair.mapped(), newer)) {
      changes.push_back(std::move(*change));
      point_to_passing_code(newer, *pair.mapped(), baseline.folder);
    }
  }
  for (const Result& older : baseline.record.results) {
    if (unpaired.erase(older.key) > 0) {
      changes.push_back(one_sided(sides.in_newer(older.key), older, ChangeKind::missing));
    }
  }
  std::ranges::for_each(changes, [&](Change& change) { sides.name(change); });
  return changes;
}

}  // namespace kerndiff
