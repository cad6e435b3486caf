#include "reports/coverage.hpp"

#include <fmt/core.h>

#include <map>
#include <set>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t most_line_ranges = 8;
constexpr std::size_t most_thin_cases = 10;

/// "7-9, 14".
std::string line_ranges(std::span<const std::uint32_t> lines) {
  std::vector<std::string> ranges;
  for (std::size_t first = 0, end = 0; first < lines.size(); first = end) {
    if (ranges.size() == most_line_ranges) {
      return fmt::format("{} and {} more", join(ranges, ", "), lines.size() - first);
    }
    while (end < lines.size() && lines[end] - lines[first] == end - first) {
      ++end;
    }
    ranges.push_back(std::to_string(lines[first]) +
                     (end - first > 1 ? fmt::format("-{}", lines[end - 1]) : ""));
  }
  return join(ranges, ", ");
}

/// What the cases share that differ only in their inputs.
std::string name_without_inputs(const Result& result) {
  std::string name = result.stem();
  for (const auto& [axis, value] : result.parameters) {
    name += axis == "inputs" ? "" : '+' + value;
  }
  return name;
}

}  // namespace

std::string describe(const Coverage& coverage) {
  std::vector<std::string> places;
  for (const auto& [file, lines] : coverage.lines_never_run) {
    places.push_back(file + ':' + line_ranges(lines));
  }
  return fmt::format("{}% ran, {} of {}{}{}", coverage.percent(), coverage.executed,
                     counted(coverage.instructions, "instruction"),
                     places.empty() ? "" : "; never ran: ", join(places, "; "));
}

std::vector<const Result*> thinly_covered(std::span<const Result> results) {
  std::map<std::string_view, const Result*> least;
  std::map<std::string, std::set<std::string_view>> well_covered;
  const auto percent_of = [](const Result* result) { return result->coverage.value().percent(); };
  for (const Result& result : results) {
    if (result.verdict.status != Status::pass || !result.coverage) {
      continue;
    }
    if (!result.coverage->is_low()) {
      well_covered[name_without_inputs(result)].insert(result.key.case_name);
    } else if (const Result*& known = least[result.key.case_name];
               known == nullptr || percent_of(&result) < percent_of(known)) {
      known = &result;
    }
  }
  std::vector<const Result*> thin;
  for (const auto& [name, result] : least) {
    const std::set<std::string_view>& others = well_covered[name_without_inputs(*result)];
    if (others.size() == others.count(name)) {
      thin.push_back(result);
    }
  }
  std::ranges::stable_sort(thin, {}, percent_of);
  return thin;
}

std::string format_low_coverage(std::span<const Result> results, const Terminal& terminal) {
  const std::vector<const Result*> thin = thinly_covered(results);
  if (thin.empty()) {
    return "";
  }
  std::vector<std::vector<Cell>> rows;
  for (const Result* result : std::span(thin).first(std::min(thin.size(), most_thin_cases))) {
    rows.push_back({{result->key.case_name}, {describe(result->coverage.value())}});
  }
  const std::size_t rest = thin.size() - rows.size();
  return terminal.paint("Passes with low coverage", Colour::bold) + '\n' +
         format_table(rows, terminal) +
         (rest == 0 ? "" : fmt::format("  and {}\n", counted(rest, "more case"))) + '\n';
}

}  // namespace kerndiff
