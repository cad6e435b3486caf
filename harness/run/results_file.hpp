#pragma once

#include <string>
#include <vector>

#include "harness/device/driver.hpp"
#include "harness/judge/changes.hpp"
#include "harness/judge/decider.hpp"
#include "harness/run/supplier.hpp"

namespace kerndiff {

/// All that a run stores.
struct RunRecord {
  std::vector<ToolkitRecord> toolkits;
  std::vector<Driver> drivers;
  std::vector<Result> results;
  std::vector<Change> changes;
  std::vector<Decider> deciders;
};

/// The text of results.json, in format 1, with one record a line.
std::string to_json(const RunRecord& run);

}  // namespace kerndiff
