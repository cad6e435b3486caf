#include "reports/costs.hpp"

#include <fmt/core.h>

#include <set>

#include "harness/results/costs.hpp"
#include "reports/changes.hpp"
#include "reports/findings.hpp"
#include "reports/grouping.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t most_measured_results = 8;
constexpr std::size_t most_cost_lines = 12;

/// One line of the table's head for each part of the key in which the results differ.
std::vector<std::vector<Cell>> measurement_heads(const std::vector<const Result*>& results) {
  using Part = std::string (*)(const ResultKey&);
  constexpr auto parts = std::to_array<Part>({
      [](const ResultKey& key) { return key.case_name; },
      [](const ResultKey& key) { return key.toolkit; },
      [](const ResultKey& key) { return describe_driver(key.driver, key.driver_version); },
      [](const ResultKey& key) { return key.device; },
      [](const ResultKey& key) { return key.arch; },
      [](const ResultKey& key) { return std::string(name_of(key.route)); },
      [](const ResultKey& key) { return key.option_set; },
  });
  std::vector<std::vector<Cell>> heads;
  for (const Part part : parts) {
    std::vector<Cell> line{{}};
    std::set<std::string> different;
    for (const Result* result : results) {
      line.push_back({*different.insert(part(result->key)).first, Colour::bold});
    }
    if (different.size() > 1) {
      heads.push_back(std::move(line));
    }
  }
  return heads;
}

}  // namespace

std::string format_measurements(std::span<const Result> results, const Terminal& terminal) {
  std::vector<const Result*> measured;
  std::set<Measure> measures;
  for (const Result& result :
       results.first(results.size() > most_measured_results ? 0 : results.size())) {
    for (const auto& [measure, value] : result.measurements.values) {
      measures.insert(measure);
    }
    if (!result.measurements.values.empty()) {
      measured.push_back(&result);
    }
  }
  if (measured.empty()) {
    return {};
  }
  std::vector<std::vector<Cell>> table = measurement_heads(measured);
  for (const Measure measure : measures) {
    std::vector<Cell>& line =
        table.emplace_back(1, Cell{std::string(name_of(measure)), Colour::faint});
    for (const Result* result : measured) {
      const std::optional<double> value = result->measurements.find(measure);
      line.push_back({value ? spell_number(measure, *value) : "-"});
    }
  }
  return terminal.paint("Measurements", Colour::bold) + '\n' + format_table(table, terminal) + '\n';
}

std::string format_cost_changes(std::span<const Change> changes, const Terminal& terminal) {
  std::vector<std::vector<Cell>> table;
  std::size_t count = 0;
  const auto groups = grouped(changes, [](const Change& one) {
    return std::tuple(one.key.case_name, common_to_repeats(one), one.from, one.to,
                      describe(one.costs));
  });
  for (const bool are_rises : {true, false}) {
    for (const std::vector<const Change*>& repeats : groups) {
      const Change& change = *repeats[0];
      const bool is_told =
          is_about_cost(change.kind) && (change.is_against_baseline || change.is_worse);
      if (change.costs.empty() || is_told || change.is_costlier() != are_rises ||
          ++count > most_cost_lines) {
        continue;
      }
      table.push_back(
          {{are_rises ? "costlier" : "cheaper", are_rises ? Colour::yellow : Colour::green},
           {change.key.case_name, Colour::bold},
           {describe_place(repeats)},
           {describe(change.costs)}});
    }
  }
  if (table.empty()) {
    return {};
  }
  return terminal.paint("Changes in cost", Colour::bold) + '\n' + format_table(table, terminal) +
         (count > table.size() ? fmt::format("  and {} more\n\n", count - table.size()) : "\n");
}

std::vector<std::string> describe_other_code(const RunRecord& run) {
  std::vector<std::string> lines;
  for (const OtherCode& code : run.other_code) {
    if (code.is_against_baseline == run.baseline.has_value()) {
      lines.push_back(fmt::format("{}{} -> {}: {}", code.is_between_drivers ? "driver " : "",
                                  code.from, code.to,
                                  name_some({code.cases.begin(), code.cases.end()})));
    }
  }
  return lines;
}

std::string format_other_code(const RunRecord& run, const Terminal& terminal) {
  std::vector<std::vector<Cell>> table;
  for (std::string& line : describe_other_code(run)) {
    table.push_back({{std::move(line)}});
  }
  const bool has_gpu = !std::ranges::all_of(run.drivers, &DriverRecord::is_emulated);
  return table.empty() ? ""
                       : terminal.paint("Same PTX, other machine code", Colour::bold) +
                             (has_gpu ? "\n" : " (only a GPU can check it)\n") +
                             format_table(table, terminal) + '\n';
}

}  // namespace kerndiff
