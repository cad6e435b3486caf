#include "reports/html/page_data.hpp"

#include <fmt/core.h>

#include "harness/results/costs.hpp"
#include "reports/changes.hpp"
#include "reports/costs.hpp"
#include "reports/coverage.hpp"
#include "reports/drivers.hpp"
#include "reports/html/excerpts.hpp"
#include "reports/html/result_data.hpp"
#include "reports/summary.hpp"

namespace kerndiff {
namespace {

/// The heat map: a row for each case and setting, and a column for each toolkit.
class Grid {
 public:
  explicit Grid(const RunIndex& index) : index_(index) {}

  /// The key's row and column.
  std::pair<std::size_t, std::size_t> place_of(const ResultKey& key) {
    const auto [found, is_new] = positions_.try_emplace(key.without_toolkit(), rows_.size());
    if (is_new) {
      const DriverRecord* driver = index_.run().driver_of(key);
      const std::size_t setting = settings_.add(
          {{"text", describe_setting(key)},
           {"arch", key.arch},
           {"route", name_of(key.route)},
           {"options", key.option_set},
           {"driver", key.driver.ends_with(key.driver_version)
                          ? key.driver
                          : key.driver + ' ' + key.driver_version},
           {"device", key.device},
           {"isEmulated", driver == nullptr ? key.driver == "emulator" : driver->is_emulated}});
      rows_.push_back({&key.case_name, setting});
    }
    return {found->second, index_.position_of(key.toolkit)};
  }

  void set(const ResultKey& key, std::size_t outcome, std::size_t costs) {
    const auto [row, column] = place_of(key);
    rows_[row].cells.insert(rows_[row].cells.end(), {column, outcome, costs});
  }

  const Pool& settings() const { return settings_; }

  std::string rows_text() const {
    std::vector<std::string> lines;
    for (const Row& row : rows_) {
      lines.push_back(to_page_text(PageValue::array({*row.name, row.setting, row.cells})));
    }
    return '[' + join(lines, ",\n") + ']';
  }

 private:
  struct Row {
    const std::string* name = nullptr;
    std::size_t setting = 0;
    /// A column, an outcome and its costs, in turn.
    std::vector<std::size_t> cells;
  };

  const RunIndex& index_;
  std::map<ResultKey, std::size_t> positions_;
  std::vector<Row> rows_;
  Pool settings_;
};

PageValue summary_of(const RunSummary& run) {
  return {{"name", run.name},
          {"started", run.started},
          {"verdict", label_of(run.conclusion)},
          {"reason", run.conclusion.reason},
          {"results", run.results},
          {"passes", run.passes},
          {"unexpected", run.unexpected},
          {"accepted", run.accepted},
          {"flaky", run.flaky},
          {"inconclusive", run.inconclusive},
          {"skips", run.skips}};
}

PageValue setup_of(const RunRecord& run) {
  PageValue setup{{"kerndiff", run.kerndiff},
                  {"shard", run.shard.count > 1 ? run.shard.text() : ""},
                  {"missingShards", run.missing_shards},
                  {"baseline", run.baseline ? run.baseline->folder : ""},
                  {"baselineStarted", run.baseline ? run.baseline->started : ""}};
  for (const char* list : {"plan", "skips", "toolkits", "drivers"}) {
    setup[list] = PageValue::array();
  }
  for (const auto& [part, text] : run.plan) {
    setup["plan"].push_back(PageValue::array({part, text}));
  }
  setup["otherCode"] = describe_other_code(run);
  setup["thinCases"] = PageValue::array();
  for (const Result* result : thinly_covered(run.results)) {
    setup["thinCases"].push_back(result->key.case_name);
  }
  const Tally tally(run.results);
  setup["weakPasses"] = tally.weak_passes();
  setup["excusedPasses"] = tally.excused_passes();
  for (const auto& [reason, count] : tally.skips_by_reason()) {
    setup["skips"].push_back(PageValue::array({reason, count}));
  }
  for (const ToolkitRecord& toolkit : run.toolkits) {
    PageValue files = PageValue::array();
    for (const std::string& path : toolkit.loaded_files) {
      const auto hash = toolkit.file_hashes.find(path);
      files.push_back(
          PageValue::array({path, hash == toolkit.file_hashes.end() ? "" : hash->second}));
    }
    setup["toolkits"].push_back(
        {{"version", toolkit.version}, {"origin", toolkit.origin}, {"files", std::move(files)}});
  }
  for (const DriverRecord& driver : run.drivers) {
    setup["drivers"].push_back({{"name", driver.name},
                                {"device", driver.device},
                                {"isEmulated", driver.is_emulated},

                                {"file", driver.loaded_file},
                                {"hash", driver.file_hash},
                                {"text", describe(driver, run)},
                                {"onlyCompiled", driver.only_compiled()},
                                {"jitFile", driver.jit_file},
                                {"jitHash", driver.jit_file_hash}});
  }
  return setup;
}

PageValue change_of(const Change& change) {
  return {{"kind", name_of(change.kind)},
          {"from", older_side(change)},
          {"costs", describe(change.costs)},
          {"reason", change.reason},
          {"before", change.from_messages},
          {"after", change.to_messages},
          {"isAgainstBaseline", change.is_against_baseline},
          {"isWorse", change.is_worse}};
}

PageValue measure_list() {
  PageValue list;
  for (const MeasureTraits& traits : measure_traits) {
    list.push_back({{"name", traits.name}, {"label", traits.label}, {"unit", traits.unit}});
  }
  return list;
}

/// A word for each measure and then one for each digest, some of them empty. They stand apart from
/// the outcome, which many results share.
std::string costs_of(const Result& result) {
  constexpr std::size_t digest_size = 12;
  std::string words;
  for (std::size_t index = 0; index < measure_traits.size(); ++index) {
    const auto measure = static_cast<Measure>(index);
    const std::optional<double> value = result.measurements.find(measure);
    words += (value ? spell_number(measure, *value) : "") + ' ';
  }
  return words + result.ptx_digest.substr(0, digest_size) + ' ' +
         result.code_digest.substr(0, digest_size);
}

PageValue topic_of(const Topic& topic, Grid& grid) {
  std::vector<std::size_t> places;
  for (const ResultKey* key : topic.keys) {
    const auto [row, column] = grid.place_of(*key);
    places.insert(places.end(), {row, column});
  }
  return {{"section", name_of(topic.section)},
          {"failsTheRun", fails_the_run(topic.section)},
          {"label", topic.label},
          {"cause", topic.cause},
          {"cases", topic.cases},
          {"toolkits", topic.toolkits},
          {"settings", topic.settings},
          {"history", topic.history},
          {"notes", topic.notes},
          {"places", places}};
}

/// Each cause's example gets room before any other result does.
std::map<const Result*, PageValue> files_of_examples(const RunIndex& index,
                                                     std::span<const Topic> topics,
                                                     Excerpts& excerpts) {
  std::map<const Result*, PageValue> files;
  for (const Topic& topic : topics) {
    const Result* result = index.result_at(*topic.keys[0]);
    if (result != nullptr && !files.contains(result)) {
      files[result] = excerpts.files_of(*result, true);
    }
  }
  return files;
}

}  // namespace

std::string page_data(const RunIndex& index, const Path& folder, std::span<const Topic> topics,
                      std::span<const RunSummary> trend) {
  const RunRecord& run = index.run();
  Grid grid(index);
  Excerpts excerpts(folder);
  SharedParts shared;
  Pool outcomes;
  Pool changes;
  Pool costs;
  const auto add_cell = [&](const ResultKey& key, PageValue outcome, const std::string& figures) {
    for (const Change* change : index.changes_to(key)) {
      outcome["changes"].push_back(changes.add(change_of(*change)));
    }
    grid.set(key, outcomes.add(std::move(outcome)), costs.add(figures));
  };
  auto examples = files_of_examples(index, topics, excerpts);
  for (const Result& result : run.results) {
    PageValue outcome = outcome_of(result, shared);
    auto example = examples.extract(&result);
    PageValue files = example ? std::move(example.mapped()) : excerpts.files_of(result, false);
    if (!files.empty()) {
      outcome["files"] = std::move(files);
    }
    add_cell(result.key, std::move(outcome), costs_of(result));
  }
  for (const Change& change : run.changes) {
    if (index.result_at(change.key) == nullptr) {
      add_cell(change.key, {{"mark", "missing"}, {"status", "missing"}}, "");
    }
  }
  Pool topic_list;
  for (const Topic& topic : topics) {
    topic_list.add(topic_of(topic, grid));
  }
  PageValue runs;
  std::ranges::transform(trend, std::back_inserter(runs), summary_of);

  std::string text =
      fmt::format(R"({{"runs":{},"setup":{},"measures":{},"columns":{},"rows":{})",
                  to_page_text(std::move(runs)), to_page_text(setup_of(run)),
                  to_page_text(measure_list()), to_page_text(index.toolkits()), grid.rows_text());
  for (const auto& [name, pool] : {std::pair{"settings", &grid.settings()},
                                   {"topics", &topic_list},
                                   {"outcomes", &outcomes},
                                   {"changes", &changes},
                                   {"costs", &costs},
                                   {"sweeps", &shared.sweeps},
                                   {"commands", &shared.commands},
                                   {"texts", &excerpts.texts()}}) {
    pool->append_to(text += fmt::format(",\n\"{}\":", name));
  }
  return text += '}';
}

}  // namespace kerndiff
