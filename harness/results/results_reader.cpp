#include <map>

#include "harness/model/accuracy.hpp"
#include "harness/results/assessment.hpp"
#include "harness/results/result_record.hpp"
#include "harness/results/results_file.hpp"

namespace kerndiff {
namespace {

using namespace records;

constexpr std::size_t results_size_limit = 8192 * mebibyte;
constexpr int depth_limit = 32;

Change read_change(const Read& record) {
  Change change{.key = read_key(record),
                .from = need<std::string>(record, "from"),
                .to = need<std::string>(record, "to"),
                .kind = need<ChangeKind>(record, "change"),
                .from_status = {},
                .to_status = {}};
  take(record, "from_status", change.from_status);
  take(record, "to_status", change.to_status);
  take(record, "from_messages", change.from_messages);
  take(record, "to_messages", change.to_messages);
  take(record, "reason", change.reason);
  take(record, "against_baseline", change.is_against_baseline);
  take(record, "worse", change.is_worse);
  with(record, "drift", [&](const Read& drifts) { change.drifted.resize(drifts.size()); });
  return change;
}

Decider read_decider(const Read& record) {
  Decider decider{read_key(record), need<std::size_t>(record, "failing"),
                  need<std::size_t>(record, "passing")};
  std::map<std::string, std::vector<std::string>> conditions;
  take(record, "fails_when", conditions);
  for (const auto& [axis, values] : conditions) {
    decider.conditions.push_back({axis, values});
  }
  return decider;
}

ToolkitRecord read_toolkit(const Read& record) {
  ToolkitRecord toolkit{need<std::string>(record, "version")};
  take(record, "origin", toolkit.origin);
  take(record, "loaded_files", toolkit.loaded_files);
  take(record, "include_folders", toolkit.include_folders);
  take(record, "file_hashes", toolkit.file_hashes);
  return toolkit;
}

DriverRecord read_driver(const Read& record) {
  DriverRecord driver{need<std::string>(record, "name"), need<std::string>(record, "device")};
  take(record, "emulated", driver.is_emulated);
  take(record, "cuda_version", driver.cuda_release);
  take(record, "loaded_file", driver.loaded_file);
  take(record, "file_hash", driver.file_hash);
  take(record, "arch", driver.arch);
  take(record, "fallback", driver.is_fallback);
  take(record, "ordinals", driver.ordinals);
  return driver;
}

Shard read_shard(const Read& record) {
  const Shard shard{need<unsigned>(record, "index"), need<unsigned>(record, "count")};
  if (shard.index < 1 || shard.index > shard.count || shard.count > most_shards) {
    throw Error("there is no shard {}", shard.text());
  }
  return shard;
}

Conclusion read_conclusion(const Read& record) {
  const auto status = need<unsigned>(record, "exit_status");
  if (status > static_cast<unsigned>(ExitStatus::broken)) {
    throw Error("there is no exit status {}", status);
  }
  return {static_cast<ExitStatus>(status), need<std::string>(record, "reason")};
}

void read_heading(const Read& root, RunRecord& run) {
  take(root, "kerndiff", run.kerndiff);
  take(root, "started", run.started);
  take(root, "plan", run.plan);
  take(root, "missing_shards", run.missing_shards);
  take_list(root, "toolkits", run.toolkits, read_toolkit);
  take_list(root, "drivers", run.drivers, read_driver);
  take_list(root, "deciding_parameters", run.deciders, read_decider);
  with(root, "shard", [&](const Read& shard) { run.shard = read_shard(shard); });
  with(root, "baseline", [&](const Read& baseline) {
    run.baseline = BaselineRecord{need<std::string>(baseline, "folder")};
    take(baseline, "started", run.baseline->started);
  });
  run.conclusion = conclude(Tally(run.results), default_inconclusive_limit);
  with(root, "conclusion", [&](const Read& one) { run.conclusion = read_conclusion(one); });
}

/// A change repeats its result's drift, and the first files left its statuses to its results.
void complete_changes(RunRecord& run) {
  std::map<ResultKey, const Result*> results;
  for (const Result& result : run.results) {
    results.emplace(result.key, &result);
  }
  for (Change& change : run.changes) {
    const auto newer = results.find(change.key);
    const bool has_drift = !std::exchange(change.drifted, {}).empty();
    if (change.is_against_baseline || newer == results.end()) {
      continue;
    }
    std::ranges::copy_if(
        newer->second->verdict.outputs, std::back_inserter(change.drifted),
        [&](const Output& one) { return has_drift && one.accuracy && one.accuracy->drift; });
    ResultKey older_key = change.key;
    older_key.toolkit = change.from;
    if (const auto older = results.find(older_key); older != results.end() && !change.to_status) {
      change.from_status = older->second->verdict.status;
      change.to_status = newer->second->verdict.status;
    }
  }
}

/// Takes results and changes out of the parser one at a time, so that they are never all in memory
/// as JSON. It keeps its first complaint for later, since a newer format is the better one.
class Collector {
 public:
  explicit Collector(RunRecord& run) : run_(run) {}

  /// Whether the parser is to keep the value.
  bool visit(int depth, Read::parse_event_t event, const Read& value) {
    using Event = Read::parse_event_t;
    if (depth > depth_limit) {
      throw Error("nested more than {} levels deep", depth_limit);
    }
    if (depth == 1 && event == Event::key) {
      list_ = value.get<std::string>();
    }
    if (depth != 2 || event != Event::object_end || (list_ != "results" && list_ != "changes")) {
      return true;
    }
    if (list_ == "results") {
      add(run_.results, value, read_result);
    } else {
      add(run_.changes, value, read_change);
    }
    return false;
  }

  const std::string& problem() const { return problem_; }

 private:
  template <class Item>
  void add(std::vector<Item>& items, const Read& record, Item (*read)(const Read&)) {
    try {
      if (problem_.empty()) {
        items.push_back(read(record));
      }
    } catch (const std::exception& error) {
      problem_ = fmt::format("{}[{}]: {}", list_, items.size(), cause_of(error));
    }
  }

  RunRecord& run_;
  std::string list_;
  std::string problem_;
};

void check_format(const Read& root) {
  const std::int64_t format = need<std::int64_t>(root, "format");
  if (format > results_format) {
    std::string writer;
    take(root, "kerndiff", writer);
    throw Error("it is in format {}{}, and this kerndiff reads up to format {}; use a newer one",
                format, writer.empty() ? "" : ", from kerndiff " + writer, results_format);
  }
  if (format < 1) {
    throw Error("format: there is no format {}", format);
  }
  // The collector has taken out every record.
  if (root.value("results", Read()) != Read::array() ||
      root.value("changes", Read::array()) != Read::array()) {
    throw Error("'results' and 'changes' must be lists of objects");
  }
}

}  // namespace

RunRecord parse_run(std::string_view text) {
  RunRecord run;
  Collector collector(run);
  Read root;
  try {
    root = Read::parse(text, [&](int depth, Read::parse_event_t event, const Read& value) {
      return collector.visit(depth, event, value);
    });
  } catch (const Read::exception& error) {
    throw Error("{}", shortened(cause_of(error), 200));
  }
  check_format(root);
  if (!collector.problem().empty()) {
    throw Error("{}", collector.problem());
  }
  read_heading(root, run);
  complete_changes(run);
  return run;
}

Result parse_result(std::string_view text) {
  try {
    return read_result(Read::parse(text));
  } catch (const Read::exception& error) {
    throw Error("{}", cause_of(error));
  }
}

StoredRun read_run(const Path& folder_or_file) {
  const bool is_folder = std::filesystem::is_directory(folder_or_file);
  const Path file = is_folder ? folder_or_file / results_name : folder_or_file;
  if (is_folder && !std::filesystem::exists(file)) {
    throw Error("{} holds no {}; if a run there was cut short, repeat it with --resume",
                folder_or_file.string(), results_name);
  }
  const std::string text = read_file(file, results_size_limit);
  const Path folder = is_folder ? folder_or_file : file.parent_path();
  try {
    return {folder.empty() ? "." : folder, parse_run(text)};
  } catch (const Error& error) {
    throw Error("{}: {}", file.string(), error.what());
  }
}

}  // namespace kerndiff
