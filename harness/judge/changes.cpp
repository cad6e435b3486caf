#include "harness/judge/changes.hpp"

#include <algorithm>
#include <map>

#include "harness/judge/accuracy.hpp"

namespace kerndiff {

std::optional<ChangeKind> classify(const Verdict& older, const Verdict& newer) {
  if (older.status == newer.status) {
    const bool both_ran = !older.outputs.empty() && !newer.outputs.empty();
    const bool same_bits =
        std::ranges::equal(older.outputs, newer.outputs, {}, &Output::digest, &Output::digest);
    return both_ran && !same_bits ? std::optional(ChangeKind::drifted) : std::nullopt;
  }
  if (older.status == Status::skip) {
    return ChangeKind::added;
  }
  if (newer.status == Status::skip) {
    return ChangeKind::now_skipped;
  }
  // An undecided result says nothing about a toolkit, so it makes neither of these.
  if (older.status == Status::pass && is_fault(newer.status)) {
    return ChangeKind::regressed;
  }
  if (is_fault(older.status) && newer.status == Status::pass) {
    return ChangeKind::fixed;
  }
  return std::nullopt;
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
    for (std::size_t index = 1; index < row.size(); ++index) {
      const Result& older = *row[index - 1];
      const Result& newer = *row[index];
      if (const std::optional<ChangeKind> kind = classify(older.verdict, newer.verdict)) {
        Change& change =
            changes.emplace_back(Change{newer.key, older.key.toolkit, newer.key.toolkit, *kind});
        std::ranges::copy_if(newer.verdict.outputs, std::back_inserter(change.drifted),
                             [](const Output& one) { return one.accuracy && one.accuracy->drift; });
      }
    }
  }
  return changes;
}

}  // namespace kerndiff
