#include "harness/results/results_file.hpp"

#include "harness/results/accuracy_record.hpp"
#include "harness/results/result_record.hpp"

namespace kerndiff {
namespace {

using namespace records;

Written change_record(const Change& change) {
  Written record = key_record(change.key);
  record.update({{"from", change.from},
                 {"to", change.to},
                 {"change", name_of(change.kind)},
                 {"from_status", or_null(change.from_status, name_of<Status>)},
                 {"to_status", or_null(change.to_status, name_of<Status>)},
                 {"from_messages", change.from_messages},
                 {"to_messages", change.to_messages},
                 {"reason", change.reason},
                 {"against_baseline", change.is_against_baseline},
                 {"worse", change.is_worse}});
  record["drift"] = list_of(change.drifted, [](const Output& output) {
    Written drift{{"output", output.name}};
    drift.update(drift_record(output.type, *output.accuracy));
    return drift;
  });
  return record;
}

Written decider_record(const Decider& decider) {
  Written record = key_record(decider.key);
  record.update(
      {{"failing", decider.failing}, {"passing", decider.passing}, {"fails_when", nullptr}});
  for (const Condition& condition : decider.conditions) {
    record["fails_when"][condition.axis] = condition.values;
  }
  return record;
}

Written toolkit_record(const ToolkitRecord& toolkit) {
  return {{"version", toolkit.version},
          {"origin", toolkit.origin},
          {"loaded_files", toolkit.loaded_files},
          {"include_folders", toolkit.include_folders},
          {"file_hashes", toolkit.file_hashes}};
}

Written driver_record(const DriverRecord& driver) {
  return {{"name", driver.name},
          {"device", driver.device},
          {"emulated", driver.is_emulated},
          {"cuda_version", driver.cuda_release},
          {"loaded_file", driver.loaded_file},
          {"file_hash", or_null(driver.file_hash)},
          {"arch", or_null(driver.arch)},
          {"ordinals", driver.ordinals},
          {"fallback", driver.is_fallback}};
}

Written baseline_record(const BaselineRecord& baseline) {
  return {{"folder", baseline.folder}, {"started", or_null(baseline.started)}};
}

Written heading_of(const RunRecord& run) {
  return {{"format", results_format},
          {"kerndiff", run.kerndiff},
          {"started", or_null(run.started)},
          {"conclusion",
           {{"exit_status", static_cast<int>(run.conclusion.exit_status)},
            {"reason", run.conclusion.reason}}},
          {"baseline", or_null(run.baseline, baseline_record)},
          {"plan", run.plan},
          {"shard", {{"index", run.shard.index}, {"count", run.shard.count}}},
          {"missing_shards", run.missing_shards}};
}

template <class Items, class Convert>
void append_list(std::string& text, std::string_view key, const Items& items, Convert convert) {
  text += fmt::format("{}\n  \"{}\": [", text.ends_with('{') ? "" : ",", key);
  for (const auto& item : items) {
    text += &item == items.data() ? "\n    " : ",\n    ";
    text += one_line(convert(item));
  }
  text += items.empty() ? "]" : "\n  ]";
}

}  // namespace

std::string to_json(const RunRecord& run) {
  std::string text = "{";
  const Written heading = heading_of(run);
  for (const auto& field : heading.items()) {
    text += fmt::format("{}\n  \"{}\": {}", text.ends_with('{') ? "" : ",", field.key(),
                        one_line(field.value()));
  }
  append_list(text, "toolkits", run.toolkits, toolkit_record);
  append_list(text, "drivers", run.drivers, driver_record);
  append_list(text, "results", run.results, result_record);
  append_list(text, "changes", run.changes, change_record);
  append_list(text, "deciding_parameters", run.deciders, decider_record);
  text += "\n}\n";
  return text;
}

std::string to_json(const Result& result) {
  return one_line(result_record(result));
}

std::string changes_to_json(std::span<const Change> changes, std::span<const Result> tried) {
  std::string text = "{";
  append_list(text, "changes", changes, change_record);
  if (!tried.empty()) {
    append_list(text, "tried", tried, result_record);
  }
  text += "\n}\n";
  return text;
}

}  // namespace kerndiff
