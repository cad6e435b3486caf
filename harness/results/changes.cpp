#include "harness/results/changes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "harness/judge/fault.hpp"
#include "harness/model/accuracy.hpp"
#include "harness/model/identity.hpp"
#include "harness/results/costs.hpp"
#include "harness/support/text.hpp"
#include "harness/support/version.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t warnings_listed = 8;

/// Code that was not run again stands as it stood.
Status standing_of(const Verdict& verdict) {
  return verdict.skip_cause == SkipCause::same_code ? Status::pass : verdict.status;
}

std::optional<ChangeKind> status_change(Status older, Status newer) {
  if (older == newer) {
    return std::nullopt;
  }
  if (older == Status::skip) {
    return ChangeKind::added;
  }
  if (newer == Status::skip) {
    return ChangeKind::now_skipped;
  }
  // An undecided result says nothing about a toolkit, so it makes neither of these.
  if (older == Status::pass && is_failure(newer)) {
    return ChangeKind::regressed;
  }
  if (is_failure(older) && newer == Status::pass) {
    return ChangeKind::fixed;
  }
  return std::nullopt;
}

bool has_other_error(const Verdict& older, const Verdict& newer) {
  const bool are_alike = (is_failure(older.status) && is_failure(newer.status)) ||
                         (older.status == Status::pass && newer.status == Status::pass);
  return are_alike && !has_same_error(fault_of(older), fault_of(newer));
}

bool has_other_bits(const Verdict& older, const Verdict& newer) {
  const bool both_ran = !older.outputs.empty() && !newer.outputs.empty();
  const bool same_bits =
      std::ranges::equal(older.outputs, newer.outputs, {}, &Output::digest, &Output::digest);
  const bool other_lines = older.printed && newer.printed && !older.printed->digest.empty() &&
                           !newer.printed->digest.empty() &&
                           older.printed->digest != newer.printed->digest;
  return older.status == newer.status && ((both_ran && !same_bits) || other_lines);
}

/// The warnings of one side that the other lacks.
std::vector<std::string> own_warnings(const Verdict& side, const Verdict& other) {
  std::set<std::string> known = warning_identities(other.diagnostics);
  std::vector<std::string> messages;
  std::vector<std::string> in_headers;
  for (const Diagnostic& diagnostic : side.diagnostics) {
    if (diagnostic.severity == Severity::warning && known.insert(identity_of(diagnostic)).second) {
      (diagnostic.is_in_toolkit_header ? in_headers : messages).push_back(diagnostic.text);
    }
  }
  if (const std::size_t count = messages.size(); count > warnings_listed) {
    messages.resize(warnings_listed);
    messages.push_back("and " + counted(count - warnings_listed, "more warning"));
  }
  if (!in_headers.empty()) {
    messages.push_back(describe_toolkit_warnings(in_headers.size()));
  }
  return messages;
}

std::string describe_drift(const Verdict& older, const Verdict& newer) {
  const auto [before, after] =
      std::ranges::mismatch(older.outputs, newer.outputs, {}, &Output::digest, &Output::digest);
  if (before == older.outputs.end() || after == newer.outputs.end()) {
    return older.outputs.size() == newer.outputs.size() ? "it prints other lines"
                                                        : "it changes other buffers";
  }
  std::string text = after->name + " has other bits";
  if (before->mismatches != after->mismatches) {
    text += fmt::format("; wrong values went from {} to {}", before->mismatches, after->mismatches);
  } else if (before->max_ulp && after->max_ulp && before->max_ulp != after->max_ulp) {
    text += fmt::format("; its largest error went from {} to {} ulp", *before->max_ulp,
                        *after->max_ulp);
  }
  return text;
}

std::string reason_for(const Verdict& older, const Verdict& newer, ChangeKind kind) {
  if (kind == ChangeKind::drifted) {
    return describe_drift(older, newer);
  }
  const bool is_mended = newer.status == Status::pass && needs_a_look(older.status);
  return printable(is_mended ? "it was: " + older.reason : newer.reason);
}

std::vector<std::vector<const Result*>> rows_by(std::span<const Result> results,
                                                ResultKey (ResultKey::*shared)() const) {
  std::map<ResultKey, std::size_t> row_of;
  std::vector<std::vector<const Result*>> rows;
  for (const Result& result : results) {
    const auto [found, is_new] = row_of.emplace((result.key.*shared)(), rows.size());
    (is_new ? rows.emplace_back() : rows[found->second]).push_back(&result);
  }
  return rows;
}

}  // namespace

std::string describe_toolkit_warnings(std::uint64_t count) {
  return counted(count, "warning") + " in NVIDIA's own headers";
}

Change describe_change(const Result& older, const Result& newer, ChangeKind kind) {
  Change change{.key = newer.key,
                .from = older.key.toolkit,
                .to = newer.key.toolkit,
                .kind = kind,
                .from_status = older.verdict.status,
                .to_status = newer.verdict.status,
                .costs = cost_changes(older, newer)};
  change.reason =
      is_about_cost(kind) ? describe(change.costs) : reason_for(older.verdict, newer.verdict, kind);
  std::ranges::copy_if(newer.verdict.outputs, std::back_inserter(change.drifted),
                       [](const Output& one) { return one.accuracy && one.accuracy->drift; });
  if (kind == ChangeKind::error_changed) {
    const auto message = [](const Verdict& verdict) {
      return printable(verdict.error ? verdict.error->message : verdict.reason);
    };
    change.from_messages = {message(older.verdict)};
    change.to_messages = {message(newer.verdict)};
  } else if (kind == ChangeKind::warnings_changed) {
    change.from_messages = own_warnings(older.verdict, newer.verdict);
    change.to_messages = own_warnings(newer.verdict, older.verdict);
  }
  return change;
}

std::optional<ChangeKind> classify(const Verdict& older, const Verdict& newer) {
  if (const std::optional<ChangeKind> kind =
          status_change(standing_of(older), standing_of(newer))) {
    return kind;
  }
  if (has_other_error(older, newer)) {
    return ChangeKind::error_changed;
  }
  if (has_other_bits(older, newer)) {
    return ChangeKind::drifted;
  }
  if (older.verified && newer.verified && !has_same_warnings(older, newer)) {
    return ChangeKind::warnings_changed;
  }
  return std::nullopt;
}

std::optional<ChangeKind> classify(std::span<const CostChange> costs) {
  if (costs.empty()) {
    return std::nullopt;
  }
  return std::ranges::any_of(costs, &CostChange::is_costlier) ? ChangeKind::costlier
                                                              : ChangeKind::cheaper;
}

std::optional<ChangeKind> classify(const Result& older, const Result& newer) {
  const std::optional<ChangeKind> kind = classify(older.verdict, newer.verdict);
  if (kind != ChangeKind::added && (older.is_flaky() || newer.is_flaky())) {
    return ChangeKind::flaky;
  }
  return kind ? kind : classify(cost_changes(older, newer));
}

void add_other_code(std::vector<OtherCode>& all, const Change& change) {
  const auto sides = [](const auto& one) {
    return std::tie(one.from, one.to, one.is_against_baseline, one.is_between_drivers);
  };
  const auto same = std::ranges::find(all, sides(change), sides);
  (same != all.end() ? *same
                     : all.emplace_back(change.from, change.to, change.is_against_baseline,
                                        change.is_between_drivers))
      .cases.insert(change.key.case_name);
}

void Neighbours::name(Change& change) const {
  change.from = are_drivers ? older->key.driver_step() : older->key.toolkit;
  change.to = are_drivers ? newer->key.driver_step() : newer->key.toolkit;
  change.is_between_drivers = are_drivers;
}

std::vector<std::vector<const Result*>> rows_by_toolkit(std::span<const Result> results) {
  return rows_by(results, &ResultKey::without_toolkit);
}

std::vector<std::vector<const Result*>> rows_by_driver(std::span<const Result> results) {
  std::vector<std::vector<const Result*>> rows;
  for (std::vector<const Result*>& row : rows_by(results, &ResultKey::without_driver)) {
    std::erase_if(row, [](const Result* one) { return one->key.driver_step().empty(); });
    std::ranges::sort(row, {}, [](const Result* one) {
      // Of two cards' names, the longer has the higher number.
      const std::string& step = one->key.driver_step();
      return std::tuple(Version::parse(step), step.size(), step, one);
    });
    const auto versions = std::ranges::find_if_not(
        row, [](const Result* one) { return one->key.driver_version.empty(); });
    rows.emplace_back(row.begin(), versions);
    rows.emplace_back(versions, row.end());
  }
  std::erase_if(rows, [](const auto& row) { return row.empty(); });
  return rows;
}

std::vector<Neighbours> neighbours_in(std::span<const Result> results) {
  std::vector<Neighbours> pairs;
  for (const bool are_drivers : {false, true}) {
    for (const auto& row : are_drivers ? rows_by_driver(results) : rows_by_toolkit(results)) {
      for (std::size_t index = 1; index < row.size(); ++index) {
        pairs.push_back({row[index - 1], row[index], are_drivers});
      }
    }
  }
  return pairs;
}

std::vector<Change> changes_within(std::span<const Result> results) {
  std::vector<Change> changes;
  for (const std::vector<const Result*>& row : rows_by_toolkit(results)) {
    if (row[0]->is_flaky()) {
      changes.push_back(describe_change(*row[0], *row[0], ChangeKind::flaky));
    }
  }
  for (const Neighbours& pair : neighbours_in(results)) {
    if (const std::optional<ChangeKind> kind = classify(*pair.older, *pair.newer)) {
      Change& change = changes.emplace_back(describe_change(*pair.older, *pair.newer, *kind));
      pair.name(change);
      if (pair.are_drivers) {
        change.drifted.clear();  // That is drift from the toolkit before.
      }
    }
  }
  return changes;
}

}  // namespace kerndiff
