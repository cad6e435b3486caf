#pragma once

#include <string>
#include <vector>

#include "harness/device/driver.hpp"
#include "harness/judge/changes.hpp"

namespace kerndiff {

/// A toolkit as it was really used.
struct ToolkitRecord {
  std::string version;
  std::string origin;
  std::vector<std::string> loaded_files;
  std::vector<std::string> include_folders;
};

/// All that a run stores.
struct RunRecord {
  std::vector<ToolkitRecord> toolkits;
  std::vector<Driver> drivers;
  std::vector<Result> results;
  std::vector<Change> changes;
};

/// The text of results.json, in format 1, with one record a line.
std::string to_json(const RunRecord& run);

}  // namespace kerndiff
