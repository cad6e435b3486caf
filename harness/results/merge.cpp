#include "harness/results/merge.hpp"

#include <fmt/format.h>

#include <ctime>

#include "harness/support/error.hpp"
#include "harness/support/version.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t problems_shown = 10;

/// The plan that most of the runs have is taken to be the right one.
const StoredRun& most_typical(const std::vector<StoredRun>& runs) {
  const auto kind = [](const StoredRun& run) {
    return std::pair(run.record.plan, run.record.shard.count);
  };
  std::map<decltype(kind(runs[0])), std::size_t> counts;
  std::ranges::for_each(runs, [&](const StoredRun& run) { ++counts[kind(run)]; });
  return *std::ranges::max_element(runs, {}, [&](const StoredRun& run) {
    return std::pair(run.record.shard.count > 1, counts[kind(run)]);
  });
}

std::string why_foreign(const RunRecord& typical, const RunRecord& run) {
  if (run.shard.count != typical.shard.count) {
    return run.shard.count == 1 ? "it is a whole run"
                                : fmt::format("it is shard {}, not one of {}", run.shard.text(),
                                              typical.shard.count);
  }
  return plan_difference(typical.plan, run.plan);
}

/// Returns the shards that are missing.
std::vector<unsigned> check_shards(const std::vector<StoredRun>& runs, const StoredRun& typical,
                                   std::vector<std::string>& problems) {
  std::vector<const StoredRun*> holders(typical.record.shard.count);
  for (const StoredRun& run : runs) {
    const Shard shard = run.record.shard;
    if (const std::string why = why_foreign(typical.record, run.record); !why.empty()) {
      problems.push_back(fmt::format("{} is foreign to the plan of {}: {}", run.folder.string(),
                                     typical.folder.string(), why));
    } else if (const StoredRun* first = std::exchange(holders[shard.index - 1], &run)) {
      problems.push_back(fmt::format("shard {} is doubled: it is in {} and in {}", shard.text(),
                                     first->folder.string(), run.folder.string()));
    }
  }
  std::vector<unsigned> missing;
  for (unsigned index = 1; index <= holders.size(); ++index) {
    if (holders[index - 1] == nullptr) {
      missing.push_back(index);
    }
  }
  return missing;
}

/// Nothing for a run from before the time was stored.
std::optional<std::time_t> start_of(const RunRecord& run) {
  std::tm parts{};
  const bool is_read = strptime(run.started.c_str(), "%Y-%m-%dT%H:%M:%SZ", &parts) != nullptr;
  return is_read ? std::optional(timegm(&parts)) : std::nullopt;
}

/// It goes by gaps, because shards that wait for one another may take days in all.
void check_nights(const std::vector<StoredRun>& runs, std::vector<std::string>& problems) {
  std::map<std::time_t, const StoredRun*> by_start;
  for (const StoredRun& run : runs) {
    if (const std::optional<std::time_t> start = start_of(run.record)) {
      by_start.emplace(*start, &run);
    }
  }
  const auto gap = std::ranges::adjacent_find(by_start, [](const auto& one, const auto& next) {
    return next.first - one.first > std::time_t{longest_gap_hours} * 3600;
  });
  if (gap != by_start.end()) {
    const StoredRun& older = *gap->second;
    const StoredRun& newer = *std::next(gap)->second;
    problems.push_back(fmt::format(
        "{} is of another night: it started at {}, and {} at {}; --any-age merges them anyway",
        older.folder.string(), older.record.started, newer.folder.string(), newer.record.started));
  }
}

/// A library without a version is told apart by its bytes.
std::string describe_release(const DriverRecord& driver) {
  if (!driver.version.empty()) {
    return fmt::format("version {} for CUDA {}", driver.version, driver.cuda_release);
  }
  return driver.is_emulated ? "CUDA " + driver.cuda_release
                            : fmt::format("a library for CUDA {} with the digest {}",
                                          driver.cuda_release, driver.file_hash.substr(0, 16));
}

/// Each driver would have only the cases of its own shards.
void check_driver_releases(const std::vector<StoredRun>& runs, std::vector<std::string>& problems) {
  std::map<std::string, std::pair<std::string, const StoredRun*>> first_by_name;
  for (const StoredRun& run : runs) {
    for (const DriverRecord& driver : run.record.drivers) {
      const std::string release = describe_release(driver);
      const auto& [first_release, first] =
          first_by_name.try_emplace(driver.name, release, &run).first->second;
      if (release != first_release) {
        problems.push_back(fmt::format("{} is foreign: its driver '{}' is {}, and that of {} is {}",
                                       run.folder.string(), driver.name, release,
                                       first->folder.string(), first_release));
        break;
      }
    }
  }
}

void check_overlap(const std::vector<StoredRun>& runs, std::vector<std::string>& problems) {
  std::map<ResultKey, const StoredRun*> holders;
  for (const StoredRun& run : runs) {
    for (const Result& result : run.record.results) {
      if (const StoredRun* first = holders.emplace(result.key, &run).first->second; first != &run) {
        problems.push_back(fmt::format("results are doubled: {} on {} is in {} and in {}",
                                       result.key.case_name, result.key.toolkit,
                                       first->folder.string(), run.folder.string()));
        break;
      }
    }
  }
}

/// Machines may keep a library in different places, but one version must mean the same bytes.
void add_toolkit(RunRecord& merged, const ToolkitRecord& toolkit, const Path& folder,
                 std::vector<std::string>& problems) {
  const auto same = std::ranges::find(merged.toolkits, toolkit.version, &ToolkitRecord::version);
  if (same == merged.toolkits.end()) {
    merged.toolkits.push_back(toolkit);
    return;
  }
  for (const auto& [path, hash] : toolkit.file_hashes) {
    const Path name = Path(path).filename();
    const auto first = std::ranges::find_if(
        same->file_hashes, [&](const auto& one) { return Path(one.first).filename() == name; });
    if (first == same->file_hashes.end()) {
      same->file_hashes[path] = hash;
      same->loaded_files.push_back(path);
    } else if (first->second != hash) {
      problems.push_back(fmt::format("{} is foreign: its {} of {} is not the others'",
                                     folder.string(), name.string(), toolkit.version));
    }
  }
}

void add_driver(RunRecord& merged, const DriverRecord& driver) {
  const auto identity = [](const DriverRecord& one) {
    return std::tie(one.name, one.device, one.version, one.cuda_release, one.file_hash);
  };
  if (std::ranges::count(merged.drivers, identity(driver), identity) == 0) {
    merged.drivers.push_back(driver);
  }
}

void add_heading(RunRecord& merged, const StoredRun& run, std::vector<std::string>& problems) {
  const RunRecord& record = run.record;
  for (const ToolkitRecord& toolkit : record.toolkits) {
    add_toolkit(merged, toolkit, run.folder, problems);
  }
  for (const DriverRecord& driver : record.drivers) {
    add_driver(merged, driver);
  }
  if (merged.started.empty() || (!record.started.empty() && record.started < merged.started)) {
    merged.started = record.started;
  }
  if (record.plan != merged.plan) {
    merged.plan.clear();
  }
  if (record.processor != merged.processor) {
    merged.processor.clear();
  }
  if (!record.missing_shards.empty()) {
    problems.push_back(run.folder.string() + " is a partial merge; merge its shards instead");
  }
}

Version version_of(const std::string& text) {
  return Version::parse(text).value_or(Version{});
}

/// The order of one run: by case, by target as they first come, and by toolkit.
std::vector<Result> in_order(std::vector<StoredRun>& runs) {
  using Place = std::tuple<std::string_view, std::size_t, Version, std::size_t>;
  std::map<std::tuple<std::string_view, std::string_view, std::string_view, Route>, std::size_t>
      targets;
  std::vector<std::pair<Place, Result*>> places;
  for (StoredRun& run : runs) {
    for (Result& result : run.record.results) {
      const ResultKey& key = result.key;
      const std::size_t target =
          targets.try_emplace({key.case_name, key.option_set, key.arch, key.route}, targets.size())
              .first->second;
      places.emplace_back(Place{key.case_name, target, version_of(key.toolkit), places.size()},
                          &result);
      for (std::string* path : kept_paths(result)) {
        *path = std::filesystem::absolute(run.folder / *path);
      }
    }
  }
  std::ranges::sort(places);
  std::vector<Result> results;
  results.reserve(places.size());
  for (const auto& [place, result] : places) {
    results.push_back(std::move(*result));
  }
  return results;
}

}  // namespace

std::string plan_difference(const std::map<std::string, std::string>& plan,
                            const std::map<std::string, std::string>& other) {
  std::map<std::string, std::pair<std::string, std::string>> parts;
  std::ranges::for_each(plan, [&](const auto& part) { parts[part.first].first = part.second; });
  std::ranges::for_each(other, [&](const auto& part) { parts[part.first].second = part.second; });
  const auto shown = [](const std::string& text) {
    return text.empty() ? "none" : shortened(text, 200);
  };
  for (const auto& [name, values] : parts) {
    if (values.first != values.second) {
      return fmt::format("as its {} it has {}, not {}", name, shown(values.second),
                         shown(values.first));
    }
  }
  return {};
}

RunRecord merge_runs(std::vector<StoredRun> runs, bool takes_any_age) {
  const StoredRun& typical = most_typical(runs);
  RunRecord merged{.kerndiff = typical.record.kerndiff,
                   .plan = typical.record.plan,
                   .processor = typical.record.processor};
  std::vector<std::string> problems;
  if (typical.record.shard.count > 1) {
    merged.missing_shards = check_shards(runs, typical, problems);
    check_driver_releases(runs, problems);
    if (!takes_any_age) {
      check_nights(runs, problems);
    }
  } else {
    check_overlap(runs, problems);
  }
  std::ranges::for_each(runs, [&](const StoredRun& run) { add_heading(merged, run, problems); });
  if (!problems.empty()) {
    problems.resize(std::min(problems.size(), problems_shown));
    if (!merged.missing_shards.empty()) {
      problems.push_back(describe_missing(merged.missing_shards, typical.record.shard.count));
    }
    throw Error("{}", join(problems, "\n"));
  }
  std::ranges::sort(merged.toolkits, {},
                    [](const ToolkitRecord& toolkit) { return version_of(toolkit.version); });
  merged.results = in_order(runs);
  return merged;
}

std::string describe_missing(std::span<const unsigned> missing, unsigned count) {
  const bool is_one = missing.size() == 1;
  return fmt::format("shard{} {} of {} {} missing", is_one ? "" : "s",
                     shortened(fmt::to_string(fmt::join(missing, ", ")), 200), count,
                     is_one ? "is" : "are");
}

std::vector<std::string*> kept_paths(Result& result) {
  std::vector<std::string*> paths;
  for (std::vector<std::string>* list : {&result.artifacts, &result.sources, &result.buffers}) {
    std::ranges::for_each(*list, [&](std::string& path) { paths.push_back(&path); });
  }
  if (result.passing_code) {
    paths.push_back(&result.passing_code->path);
  }
  return paths;
}

}  // namespace kerndiff
