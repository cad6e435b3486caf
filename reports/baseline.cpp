#include "reports/baseline.hpp"

#include <fmt/core.h>

#include "harness/support/text.hpp"
#include "reports/changes.hpp"
#include "reports/findings.hpp"
#include "reports/grouping.hpp"

namespace kerndiff {
namespace {

using Group = std::vector<const Change*>;

constexpr std::size_t reason_limit = 160;

/// What the reader should see first.
int urgency(ChangeKind kind) {
  constexpr std::array order{
      ChangeKind::regressed,   ChangeKind::flaky,         ChangeKind::error_changed,
      ChangeKind::case_edited, ChangeKind::now_undecided, ChangeKind::now_skipped,
      ChangeKind::fixed,       ChangeKind::drifted,       ChangeKind::warnings_changed,
      ChangeKind::costlier,    ChangeKind::cheaper,       ChangeKind::missing,
      ChangeKind::added};
  static_assert(order.size() == names_of(ChangeKind{}).size());
  return static_cast<int>(std::ranges::find(order, kind) - order.begin());
}

std::string describe_statuses(const Change& change) {
  const auto name = [](const std::optional<Status>& status) {
    return status ? name_of(*status) : "none";
  };
  return change.from_status == change.to_status
             ? std::string(name(change.to_status))
             : fmt::format("{} -> {}", name(change.from_status), name(change.to_status));
}

std::vector<Cell> line_of(const Group& group) {
  const Change& change = *group[0];
  std::vector<std::string> toolkits;
  for (const Change* one : group) {
    toolkits.push_back(one->is_against_baseline ? one->key.toolkit
                                                : older_side(*one) + " -> " + one->to);
  }
  const Colour colour = change.is_worse ? Colour::red
                        : change.kind == ChangeKind::fixed || change.kind == ChangeKind::cheaper
                            ? Colour::green
                            : Colour::yellow;
  return {{std::string(name_of(change.kind)), colour},
          {change.key.case_name, Colour::bold},
          {name_some(toolkits) + " (" + describe_shared(change) + ")"},
          {describe_statuses(change) + (change.reason.empty() ? "" : ": ") +
           shortened(change.reason, reason_limit)}};
}

std::string format_changes(std::span<const Change> changes, bool are_worse, std::size_t most_lines,
                           const Terminal& terminal) {
  std::vector<Group> groups = grouped(changes, [](const Change& one) {
    return std::tuple(one.key.without_toolkit(), one.kind, one.from_status, one.to_status,
                      one.is_worse, one.is_against_baseline,
                      one.is_between_drivers ? one.key.toolkit : "",
                      is_about_cost(one.kind) ? one.reason : "");
  });
  std::erase_if(groups, [&](const Group& group) {
    return group[0]->is_worse != are_worse || (!are_worse && !group[0]->is_against_baseline);
  });
  if (groups.empty()) {
    return {};
  }
  std::ranges::sort(
      groups, {}, [](const Group& group) { return std::pair(urgency(group[0]->kind), group[0]); });
  std::vector<std::vector<Cell>> table;
  std::map<ChangeKind, std::size_t> left_out;
  for (const Group& group : groups) {
    if (table.size() < most_lines) {
      table.push_back(line_of(group));
    } else {
      left_out[group[0]->kind] += group.size();
    }
  }
  const Change& first = *groups[0][0];
  const std::string sides =
      first.is_against_baseline ? fmt::format(" from {} to {}", first.from, first.to) : "";
  std::string text = terminal.paint((are_worse ? "Worse" : "Other changes") + sides, Colour::bold) +
                     '\n' + format_table(table, terminal);
  for (const auto& [kind, count] : left_out) {
    text += fmt::format("  and {} more {}\n", count, name_of(kind));
  }
  return text + '\n';
}

}  // namespace

std::string format_worse_changes(std::span<const Change> changes, std::size_t most_lines,
                                 const Terminal& terminal) {
  return format_changes(changes, true, most_lines, terminal);
}

std::string format_other_changes(std::span<const Change> changes, std::size_t most_lines,
                                 const Terminal& terminal) {
  return format_changes(changes, false, most_lines, terminal);
}

}  // namespace kerndiff
