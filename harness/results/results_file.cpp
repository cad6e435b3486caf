#include "harness/results/results_file.hpp"

#include <map>

#include "harness/results/assessment.hpp"
#include "harness/results/run_fields.hpp"

namespace kerndiff {
namespace {

using namespace records;

constexpr std::size_t results_size_limit = 8192 * mebibyte;
constexpr int depth_limit = 32;

template <class Record>
void read_into(Record& record, const Json& object) {
  Reader reader(object);
  fields(reader, record);
}

/// An older file has a driver's version only in the name of its library.
void complete_driver_versions(RunRecord& run) {
  const auto complete = [&](ResultKey& key) {
    const auto same = std::ranges::find_if(run.drivers, [&](const DriverRecord& driver) {
      return driver.name == key.driver && driver.device == key.device;
    });
    if (same != run.drivers.end() && run.driver_of(key) == nullptr && key.driver_version.empty()) {
      key.driver_version = same->version;
    }
  };
  std::ranges::for_each(run.results, complete, &Result::key);
  std::ranges::for_each(run.changes, complete, &Change::key);
  std::ranges::for_each(run.deciders, complete, &Decider::key);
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
    if (change.is_against_baseline || change.is_between_drivers || newer == results.end()) {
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
  bool visit(int depth, Json::parse_event_t event, const Json& value) {
    using Event = Json::parse_event_t;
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
      add(run_.results, value);
    } else {
      add(run_.changes, value);
    }
    return false;
  }

  const std::string& problem() const { return problem_; }

 private:
  template <class Item>
  void add(std::vector<Item>& items, const Json& record) {
    try {
      if (problem_.empty()) {
        Item item;
        read_into(item, record);
        items.push_back(std::move(item));
      }
    } catch (const std::exception& error) {
      problem_ = fmt::format("{}[{}]: {}", list_, items.size(), cause_of(error));
    }
  }

  RunRecord& run_;
  std::string list_;
  std::string problem_;
};

void check_format(const Json& root) {
  const Reader reader(root);
  std::int64_t format = 0;
  reader.required("format", format);
  if (format > results_format) {
    std::string writer;
    reader("kerndiff", writer);
    throw Error("it is in format {}{}, and this kerndiff reads up to format {}; use a newer one",
                format, writer.empty() ? "" : ", from kerndiff " + writer, results_format);
  }
  if (format < 1) {
    throw Error("format: there is no format {}", format);
  }
  // The collector has taken out every record.
  if (root.value("results", Json()) != Json::array() ||
      root.value("changes", Json::array()) != Json::array()) {
    throw Error("'results' and 'changes' must be lists of objects");
  }
}

}  // namespace

std::string to_json(const RunRecord& run) {
  return Writer::text_of(Writer::Layout::file, [&](Writer& io) { fields(io, run); });
}

std::string to_json(const Result& result) {
  return Writer::text_of(Writer::Layout::one_line, [&](Writer& io) { fields(io, result); });
}

std::string changes_to_json(std::span<const Change> changes, std::span<const Result> tried) {
  return Writer::text_of(Writer::Layout::file, [&](Writer& io) {
    io("changes", changes);
    if (!tried.empty()) {
      io("tried", tried);
    }
  });
}

RunRecord parse_run(std::string_view text) {
  RunRecord run;
  Collector collector(run);
  Json root;
  try {
    root = Json::parse(text, [&](int depth, Json::parse_event_t event, const Json& value) {
      return collector.visit(depth, event, value);
    });
  } catch (const Json::exception& error) {
    throw Error("{}", shortened(cause_of(error), 200));
  }
  check_format(root);
  if (!collector.problem().empty()) {
    throw Error("{}", collector.problem());
  }
  // The first files have no conclusion.
  run.conclusion = conclude(Tally(run.results), default_inconclusive_limit);
  read_into(run, root);
  complete_driver_versions(run);
  complete_changes(run);
  return run;
}

Result parse_result(std::string_view text) {
  try {
    Result result;
    read_into(result, Json::parse(text));
    return result;
  } catch (const Json::exception& error) {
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
