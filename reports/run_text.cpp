#include "reports/run_text.hpp"

#include <fmt/format.h>

#include <set>

#include "reports/accuracy.hpp"
#include "reports/baseline.hpp"
#include "reports/changes.hpp"
#include "reports/costs.hpp"
#include "reports/coverage.hpp"
#include "reports/drivers.hpp"
#include "reports/failures.hpp"
#include "reports/findings.hpp"
#include "reports/known.hpp"
#include "reports/matrix.hpp"
#include "reports/summary.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t most_worse_lines = 40;
constexpr std::size_t most_other_lines = 20;
constexpr std::size_t most_compared_lines = 200;

std::string format_setup(const RunRecord& run, const std::string& driver_note,
                         const Terminal& terminal) {
  std::set<std::string_view> cases;
  std::ranges::for_each(run.results, [&](const Result& one) { cases.insert(one.key.case_name); });
  std::vector<std::string> versions;
  std::ranges::transform(run.toolkits, std::back_inserter(versions), &ToolkitRecord::version);
  const std::string shard = run.shard.count > 1 ? ", in shard " + run.shard.text() : "";
  std::vector<std::vector<Cell>> rows{
      {{"Cases", Colour::faint}, {std::to_string(cases.size()) + shard}},
      {{"Toolkits", Colour::faint}, {join(versions, ", ")}}};
  for (const DriverRecord& driver : run.drivers) {
    rows.push_back({{"Driver", Colour::faint},
                    {driver.name + ": " + describe(driver, run) +
                     (driver_note.empty() ? "" : "; ") + driver_note}});
  }
  for (const std::string& line : describe_weak_references(run.results)) {
    rows.push_back({{"Reference", Colour::faint}, {line}});
  }
  if (run.baseline) {
    rows.push_back({{"Baseline", Colour::faint}, {run.baseline->folder}});
  }
  if (!run.missing_shards.empty()) {
    rows.push_back({{"Missing", Colour::faint},
                    {fmt::format("shards {}", fmt::join(run.missing_shards, ", ")), Colour::red}});
  }
  return format_table(rows, terminal, "");
}

std::string format_upgrades(const RunRecord& run, const Terminal& terminal) {
  const BaselineRecord baseline = run.baseline.value_or(BaselineRecord{});
  std::string text;
  for (const auto& [name, from, to] : baseline.upgrades) {
    text +=
        terminal.paint(fmt::format("Driver {} went from version {} to {}", name, from, to)) + '\n';
  }
  return text;
}

bool makes_it_red(const Result& result) {
  return result.is_unexpected() || result.verdict.status == Status::error;
}

bool is_inconclusive(const Result& result) {
  return result.verdict.status == Status::inconclusive;
}

/// With a baseline, messages that differ between toolkits are no news.
std::vector<Change> news_among(const RunRecord& run) {
  std::vector<Change> news;
  std::ranges::copy_if(run.changes, std::back_inserter(news), [&](const Change& change) {
    return change.is_against_baseline == run.baseline.has_value();
  });
  return news;
}

}  // namespace

std::string format_run(const StoredRun& run, const Terminal& terminal,
                       const std::string& driver_note) {
  const RunRecord& record = run.record;
  const std::span<const Result> results = record.results;
  const std::vector<Change> news = news_among(record);
  std::string text = format_failures(results, run.folder, terminal, makes_it_red) +
                     format_worse_changes(news, most_worse_lines, terminal) +
                     format_other_changes(news, most_other_lines, terminal);
  if (!record.baseline) {
    text += format_failures(results, run.folder, terminal, is_inconclusive) +
            format_telling_passes(results, run.folder, terminal) +
            format_deciders(record.deciders, results, terminal);
  }
  text += format_changed_messages(news, terminal) + format_accuracy(results, terminal);
  if (!record.baseline) {
    text += format_toolkit_matrix(results, terminal) + format_driver_matrix(results, terminal) +
            format_drift(results, terminal) + format_measurements(results, terminal) +
            format_low_coverage(results, terminal);
  }
  text += format_cost_changes(news, terminal) + format_other_code(record, terminal);
  return text + format_accepted(results, terminal) + format_stale(results, terminal) +
         format_setup(record, driver_note, terminal) +
         format_summary(Tally(results), record.conclusion, run.folder / "results.json", terminal);
}

std::string format_comparison(const StoredRun& run, const Terminal& terminal) {
  const RunRecord& record = run.record;
  const std::vector<Change> news = news_among(record);
  const auto is_unexpected = [](const Result& result) { return result.is_unexpected(); };
  return format_failures(record.results, run.folder, terminal, is_unexpected) +
         format_worse_changes(news, most_compared_lines, terminal) +
         format_other_changes(news, most_compared_lines, terminal) +
         format_changed_messages(news, terminal) + format_cost_changes(news, terminal) +
         format_other_code(record, terminal) + format_stale(record.results, terminal) +
         format_upgrades(record, terminal) +
         fmt::format("{} ({} in {})\n", format_conclusion(record.conclusion, terminal),
                     counted(news.size(), "change"), counted(record.results.size(), "result"));
}

}  // namespace kerndiff
