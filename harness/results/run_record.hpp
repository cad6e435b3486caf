#pragma once

// All that a run stores, and so all that a report is made from.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/results/changes.hpp"
#include "harness/results/decider.hpp"
#include "harness/results/shard.hpp"
#include "harness/results/tally.hpp"

namespace kerndiff {

/// A toolkit as it was really used.
struct ToolkitRecord {
  std::string version;
  std::string origin;
  std::vector<std::string> loaded_files;
  std::vector<std::string> include_folders;
  /// The XXH3-128 of each loaded file, by its path.
  std::map<std::string, std::string> file_hashes;
};

/// A driver with one model of device.
struct DriverRecord {
  std::string name;
  std::string device;
  bool is_emulated = false;
  /// The newest CUDA that it supports: "13.0".
  std::string cuda_release;
  std::string loaded_file;
  std::string file_hash;
  /// The default for code that it runs: a GPU's own.
  std::string arch;
  /// The devices that shared the work.
  std::vector<int> ordinals;
  /// Whether it is the emulator in the place of a GPU, which nobody asked for.
  bool is_fallback = false;
};

/// The run that another was held against.
struct BaselineRecord {
  std::string folder;
  std::string started;
};

/// What an older release did not store is empty.
struct RunRecord {
  std::vector<ToolkitRecord> toolkits;
  std::vector<DriverRecord> drivers;
  /// By case, and in each row oldest toolkit first.
  std::vector<Result> results;
  /// Those against the baseline first.
  std::vector<Change> changes;
  std::vector<Decider> deciders;

  /// The release that ran it.
  std::string kerndiff;
  /// In UTC: "2026-12-25T03:00:00Z".
  std::string started;
  /// What was asked for, part by part, as text or a digest. All shards of a run have the same.
  std::map<std::string, std::string> plan;
  Shard shard;
  /// Those that a merge had to do without.
  std::vector<unsigned> missing_shards;
  std::optional<BaselineRecord> baseline;
  Conclusion conclusion;

  /// Null if the run does not describe it.
  const DriverRecord* driver_of(const ResultKey& key) const {
    const auto found = std::ranges::find_if(drivers, [&](const DriverRecord& driver) {
      return driver.name == key.driver && driver.device == key.device;
    });
    return found == drivers.end() ? nullptr : &*found;
  }
};

struct StoredRun {
  /// Where the paths in its results start from.
  Path folder;
  RunRecord record;
};

}  // namespace kerndiff
