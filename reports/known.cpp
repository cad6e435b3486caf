#include "reports/known.hpp"

#include <fmt/core.h>

#include <set>

#include "harness/results/changes.hpp"
#include "harness/support/text.hpp"
#include "reports/findings.hpp"
#include "reports/grouping.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t most_accepted_lines = 20;
constexpr std::size_t most_stale_lines = 100;
constexpr std::size_t note_limit = 160;

using Note = std::string (*)(const Result&);

struct NoteLine {
  Sighting sighting;
  std::string note;
};

/// One line for all the toolkits and drivers that have the same note. An empty note makes none.
std::string format_notes(std::span<const Result> results, Note note_of, const char* title,
                         std::size_t most_lines, const Terminal& terminal) {
  std::vector<NoteLine> all;
  for (const std::vector<const Result*>& row : rows_by_toolkit(results)) {
    std::vector<std::string> notes;
    std::ranges::for_each(row, [&](const Result* result) { notes.push_back(note_of(*result)); });
    std::set<std::string> told{""};
    for (const std::string& note : notes) {
      if (told.insert(note).second) {
        std::vector<bool> marks;
        std::ranges::for_each(notes, [&](const auto& other) { marks.push_back(other == note); });
        all.push_back({{row[0]->key, name_toolkits(row, marks)}, note});
      }
    }
  }
  const auto groups = grouped<NoteLine>(all, [](const NoteLine& line) {
    return std::pair(common_to_drivers(line.sighting.key), line.note);
  });
  const std::size_t lines = groups.size();
  std::vector<std::vector<Cell>> table;
  for (const auto& group : std::span(groups).first(std::min(lines, most_lines))) {
    std::vector<Sighting> sightings;
    std::ranges::transform(group, std::back_inserter(sightings), &NoteLine::sighting);
    const std::size_t first = table.size();
    for (std::string& place : describe_places(sightings)) {
      table.push_back({{}, {std::move(place)}});
    }
    table[first][0] = {sightings[0].key.case_name};
    table[first].push_back({shortened(group[0]->note, note_limit), Colour::faint});
  }
  if (table.empty()) {
    return {};
  }
  return terminal.paint(title, Colour::bold) + '\n' + format_table(table, terminal) +
         (lines > most_lines ? fmt::format("  and {} more\n\n", lines - most_lines) : "\n");
}

}  // namespace

std::string format_accepted(std::span<const Result> results, const Terminal& terminal) {
  const Note known = [](const Result& one) { return one.is_unexpected() ? "" : one.known; };
  const Note shared = [](const Result& one) {
    return one.is_as_in_baseline && one.known.empty() && !one.is_unexpected() ? one.verdict.reason
                                                                              : "";
  };
  return format_notes(results, known, "Known failures", most_accepted_lines, terminal) +
         format_notes(results, shared, "Failures that the baseline has too", most_accepted_lines,
                      terminal);
}

std::string format_stale(std::span<const Result> results, const Terminal& terminal) {
  const Note stale = [](const Result& one) {
    const bool passes = one.verdict.status == Status::pass;
    return one.stale.empty() ? "" : one.stale + (passes ? ": it passes" : ": it fails otherwise");
  };
  return format_notes(results, stale, "Stale known failures", most_stale_lines, terminal);
}

}  // namespace kerndiff
