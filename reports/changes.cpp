#include "reports/changes.hpp"

#include <fmt/core.h>

#include <set>

#include "harness/support/text.hpp"
#include "reports/findings.hpp"
#include "reports/grouping.hpp"

namespace kerndiff {
namespace {

using Table = std::vector<std::vector<Cell>>;

void add_side(Table& table, const std::string& toolkit, Status status,
              const std::vector<std::string>& messages) {
  const std::size_t first = table.size();
  for (const std::string& message : messages) {
    table.push_back({{}, {}, {message}});
  }
  if (messages.empty()) {
    table.push_back({{}, {}, {"no warning of its own", Colour::faint}});
  }
  table[first][0] = {toolkit};
  table[first][1] = {std::string(name_of(status)), colour_of(status)};
}

}  // namespace

std::string older_side(const Change& change) {
  return (change.is_between_drivers ? "driver " : "") + change.from;
}

std::string newer_side(const Change& change) {
  return (change.is_between_drivers ? "driver " : "") + change.to;
}

std::string describe_shared(const Change& change) {
  return change.is_between_drivers ? describe_setting_without_driver(change.key)
                                   : describe_setting(change.key);
}

ResultKey common_to_repeats(const Change& change) {
  ResultKey key = change.is_between_drivers ? change.key : common_to_drivers(change.key);
  key.case_name.clear();
  return key;
}

std::string describe_shared(std::span<const Change* const> repeats) {
  std::set<ResultKey> keys;
  for (const Change* one : repeats) {
    ResultKey key = one->key;
    key.case_name.clear();
    keys.insert(std::move(key));
  }
  return keys.size() == 1 ? describe_shared(*repeats[0])
                          : describe_settings(std::vector(keys.begin(), keys.end()));
}

std::string describe_place(std::span<const Change* const> repeats) {
  const Change& change = *repeats[0];
  return fmt::format(
      "{} ({})",
      change.is_against_baseline ? change.key.toolkit : older_side(change) + " -> " + change.to,
      describe_shared(repeats));
}

std::string describe_place(const Change& change) {
  return describe_place(std::array{&change});
}

std::string format_changed_messages(std::span<const Change> changes, const Terminal& terminal) {
  const auto gist = [](const Change& change) {
    return std::tuple(change.kind, change.from, change.to, change.from_status, change.to_status,
                      change.from_messages, change.to_messages, common_to_repeats(change));
  };
  std::string text;
  for (const std::vector<const Change*>& group : grouped(changes, gist)) {
    const Change& change = *group[0];
    if (change.kind != ChangeKind::error_changed && change.kind != ChangeKind::warnings_changed) {
      continue;
    }
    std::vector<std::string> names;
    for (const Change* one : group) {
      if (names.empty() || names.back() != one->key.case_name) {
        names.push_back(one->key.case_name);
      }
    }
    Table table;
    add_side(table, older_side(change), change.from_status.value_or(Status::pass),
             change.from_messages);
    add_side(table, newer_side(change), change.to_status.value_or(Status::pass),
             change.to_messages);
    text += fmt::format("{} {} ({})\n{}\n", terminal.paint(name_of(change.kind), Colour::yellow),
                        terminal.paint(name_some(names), Colour::bold),
                        terminal.paint(describe_shared(group)), format_table(table, terminal));
  }
  return text;
}

std::string format_deciders(std::span<const Decider> deciders, std::span<const Result> results,
                            const Terminal& terminal) {
  if (deciders.empty()) {
    return {};
  }
  const std::vector<const Result*> row = rows_by_toolkit(results)[0];
  const auto gist = [](const Decider& decider) {
    return std::pair(decider.key.without_toolkit(), describe(decider));
  };
  std::string text;
  for (const std::vector<const Decider*>& group : grouped(deciders, gist)) {
    std::set<std::string> toolkits;
    for (const Decider* decider : group) {
      toolkits.insert(decider->key.toolkit);
    }
    std::vector<bool> marks;
    for (const Result* result : row) {
      marks.push_back(toolkits.contains(result->key.toolkit));
    }
    const Decider& decider = *group[0];
    const std::string setting =
        name_toolkits(row, marks) + " (" + describe_setting(decider.key) + ")";
    text += fmt::format("{}: {}\n{}\n", terminal.paint(decider.key.case_name, Colour::bold),
                        terminal.paint(describe(decider)),
                        format_table({{{"on", Colour::faint}, {setting}}}, terminal));
  }
  return text;
}

}  // namespace kerndiff
