#include "harness/results/changes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "harness/judge/fault.hpp"
#include "harness/model/accuracy.hpp"
#include "harness/model/identity.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t warnings_listed = 8;

std::optional<ChangeKind> status_change(const Verdict& older, const Verdict& newer) {
  if (older.status == newer.status) {
    return std::nullopt;
  }
  if (older.status == Status::skip) {
    return ChangeKind::added;
  }
  if (newer.status == Status::skip) {
    return ChangeKind::now_skipped;
  }
  // An undecided result says nothing about a toolkit, so it makes neither of these.
  if (older.status == Status::pass && is_failure(newer.status)) {
    return ChangeKind::regressed;
  }
  if (is_failure(older.status) && newer.status == Status::pass) {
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
                .reason = reason_for(older.verdict, newer.verdict, kind)};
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
  if (const std::optional<ChangeKind> kind = status_change(older, newer)) {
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

std::optional<ChangeKind> classify(const Result& older, const Result& newer) {
  const std::optional<ChangeKind> kind = classify(older.verdict, newer.verdict);
  return kind != ChangeKind::added && (older.is_flaky() || newer.is_flaky()) ? ChangeKind::flaky
                                                                             : kind;
}

std::vector<std::vector<const Result*>> rows_by_toolkit(std::span<const Result> results) {
  std::map<ResultKey, std::size_t> row_of;
  std::vector<std::vector<const Result*>> rows;
  for (const Result& result : results) {
    const auto [found, is_new] = row_of.emplace(result.key.without_toolkit(), rows.size());
    (is_new ? rows.emplace_back() : rows[found->second]).push_back(&result);
  }
  return rows;
}

std::vector<Change> changes_within(std::span<const Result> results) {
  std::vector<Change> changes;
  for (const std::vector<const Result*>& row : rows_by_toolkit(results)) {
    if (row[0]->is_flaky()) {
      changes.push_back(describe_change(*row[0], *row[0], ChangeKind::flaky));
    }
    for (std::size_t index = 1; index < row.size(); ++index) {
      const Result& older = *row[index - 1];
      const Result& newer = *row[index];
      if (const std::optional<ChangeKind> kind = classify(older, newer)) {
        changes.push_back(describe_change(older, newer, *kind));
      }
    }
  }
  return changes;
}

}  // namespace kerndiff
