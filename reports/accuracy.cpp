#include "reports/accuracy.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "harness/case/tables/replay.hpp"
#include "harness/judge/output.hpp"
#include "harness/model/accuracy.hpp"
#include "harness/results/changes.hpp"

namespace kerndiff {
namespace {

using Table = std::vector<std::vector<Cell>>;

constexpr std::size_t most_accuracy_lines = 40;

std::vector<Cell> heading(std::initializer_list<const char*> titles) {
  std::vector<Cell> cells;
  for (const char* title : titles) {
    cells.push_back({title, Colour::faint});
  }
  return cells;
}

/// The emulator's values are the same whichever driver's compiler also had the code.
std::string setting_of_values(ResultKey key) {
  if (key.device == "emulator" && !key.driver_version.empty()) {
    key.driver = key.device;
    key.driver_version.clear();
  }
  return describe_setting(key);
}

/// Adds a line unless the table has it.
void add_once(Table& table, std::set<std::string>& seen, std::vector<Cell> line) {
  std::string text;
  std::ranges::for_each(line, [&](const Cell& cell) { text += cell.text + '\n'; });
  if (seen.insert(text).second) {
    table.push_back(std::move(line));
  }
}

/// Leaves out the setting if all the results share it.
std::string label_of(const Result& result, const Output& output, bool names_setting) {
  return result.key.case_name + (result.verdict.outputs.size() > 1 ? " " + output.name : "") +
         (names_setting ? " (" + setting_of_values(result.key) + ")" : "");
}

bool sweeps_differ_in_setting(std::span<const Result> results) {
  std::optional<std::string> first;
  return std::ranges::any_of(results, [&](const Result& result) {
    if (result.verdict.outputs.empty() || !result.verdict.outputs[0].accuracy) {
      return false;
    }
    first = first.value_or(setting_of_values(result.key));
    return first != setting_of_values(result.key);
  });
}

std::vector<Cell> accuracy_line(std::string label, std::string toolkits, const Result& result,
                                const Output& output) {
  const Accuracy& accuracy = *output.accuracy;
  const std::string exact = output.max_ulp_exact ? error_text(*output.max_ulp_exact) : "";
  const bool is_only_nan = !output.max_ulp && output.max_ulp_exact == 0;
  return {{std::move(label)},
          {std::move(toolkits)},
          {fmt::format("{}{}", accuracy.is_complete ? "all " : "", accuracy.inputs)},
          {steps_text(output.max_ulp),
           colour_of(output.mismatches > 0 ? result.verdict.status : Status::pass)},
          {(is_only_nan ? "NaN" : exact) + (result.verdict.approximated ? "~" : "")},
          {accuracy.worst.empty() ? "" : accuracy.worst[0].input},
          {describe_rule(output)}};
}

}  // namespace

std::string steps_text(const UlpDistance& steps) {
  return steps ? std::to_string(*steps) : "NaN";
}

std::string error_text(double error) {
  if (error >= infinite_error) {
    return "inf";
  }
  const double unit = std::pow(10, std::floor(std::log10(error)) - 2);
  return error < 1e-9 ? "0" : fmt::format("{:.3g}", std::ceil(error / unit - 1e-9) * unit);
}

std::string describe_drift(const Output& output) {
  const Accuracy& accuracy = *output.accuracy;
  const Drift& drift = *accuracy.drift;
  const std::string before = error_text(drift.worst_before);
  const std::string after = error_text(drift.worst_after);
  return fmt::format(
      "{} of {} results differ from {}'s{}: {} are closer and {} further off. The worst error {}. "
      "At {}, {} became {}",
      drift.changed, accuracy.inputs, drift.from,
      drift.max_ulp ? fmt::format(", by up to {} ulp", *drift.max_ulp) : "", drift.closer,
      drift.further, before == after ? "stays " + after : "went from " + before + " to " + after,
      describe_input(accuracy, drift.input), spell_value(output.type, drift.before),
      spell_value(output.type, drift.after));
}

std::string format_accuracy(std::span<const Result> results, const Terminal& terminal) {
  const bool names_setting = sweeps_differ_in_setting(results);
  Table table{heading({"", "toolkit", "inputs", "ulp", "exact", "at", "bound"})};
  std::set<std::string> seen;
  bool any_approximated = false;
  for (const std::vector<const Result*>& row : rows_by_toolkit(results)) {
    for (auto first = row.begin(); first != row.end();) {
      const Verdict& verdict = (*first)->verdict;
      const auto end = std::find_if(first + 1, row.end(), [&](const Result* other) {
        return other->verdict.status != verdict.status || classify(verdict, other->verdict);
      });
      const std::string toolkits =
          (*first)->key.toolkit + (end - first > 1 ? ".." + end[-1]->key.toolkit : "");
      for (const Output& output : verdict.outputs) {
        if (output.accuracy) {
          add_once(
              table, seen,
              accuracy_line(label_of(**first, output, names_setting), toolkits, **first, output));
          any_approximated = any_approximated || verdict.approximated;
        }
      }
      first = end;
    }
  }
  if (table.size() == 1 || table.size() > most_accuracy_lines) {
    return {};
  }
  return terminal.paint("Largest errors", Colour::bold) +
         (any_approximated ? " (~ an approximate instruction ran, so a GPU's differ)\n" : "\n") +
         format_table(table, terminal) + '\n';
}

std::string format_drift(std::span<const Result> results, const Terminal& terminal) {
  const bool names_setting = sweeps_differ_in_setting(results);
  Table table{heading({"", "toolkits", "changed", "by ulp", "worst error", "example"})};
  std::set<std::string> seen;
  for (const Result& result : results) {
    for (const Output& output : result.verdict.outputs) {
      if (!output.accuracy || !output.accuracy->drift) {
        continue;
      }
      const Drift& drift = *output.accuracy->drift;
      const bool is_worse = drift.worst_after > drift.worst_before;
      add_once(table, seen,
               {{label_of(result, output, names_setting)},
                {drift.from + " -> " + result.key.toolkit},
                {fmt::format("{} of {}", drift.changed, output.accuracy->inputs)},
                {steps_text(drift.max_ulp)},
                {fmt::format("{} -> {} ({})", error_text(drift.worst_before),
                             error_text(drift.worst_after), trend_of(drift)),
                 is_worse ? Colour::yellow : Colour::plain},
                {fmt::format("{}: {} -> {}", describe_input(*output.accuracy, drift.input),
                             spell_value(output.type, drift.before),
                             spell_value(output.type, drift.after))}});
    }
  }
  return table.size() == 1
             ? ""
             : terminal.paint("Drift", Colour::bold) + '\n' + format_table(table, terminal) + '\n';
}

}  // namespace kerndiff
