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
  /// The driver's own, such as "590.48.01", or empty.
  std::string version;
  /// That of the kernel's module, which differs under forward compatibility. Empty without a GPU.
  std::string kernel_module_version;
  /// Its JIT compiler as the loader picked it, or empty.
  std::string jit_file;
  std::string jit_file_hash;

  /// Whether its JIT compiler got the PTX, and the emulator then ran that.
  bool only_compiled() const { return is_emulated && !jit_file.empty(); }
};

/// A driver that has another version than it had in the baseline.
struct DriverUpgrade {
  std::string name;
  std::string from;
  std::string to;

  auto operator<=>(const DriverUpgrade&) const = default;
};

/// The run that another was held against.
struct BaselineRecord {
  std::string folder;
  std::string started;
  std::vector<DriverUpgrade> upgrades;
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
  std::vector<OtherCode> other_code;
  /// The model of the CPU that the compiles were timed on. Empty if there were several.
  std::string processor;

  /// Null if the run does not describe it.
  const DriverRecord* driver_of(const ResultKey& key) const {
    const auto found = std::ranges::find_if(drivers, [&](const DriverRecord& driver) {
      return driver.name == key.driver && driver.device == key.device &&
             driver.version == key.driver_version;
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
