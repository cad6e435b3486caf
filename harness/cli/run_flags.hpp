#pragma once

// The values of the flags that several commands share. One that is empty was not given, and a
// matrix file may stand in for it. A SET flag may be given several times.

#include <optional>
#include <set>
#include <string>
#include <vector>

#include "harness/run/plan.hpp"

namespace kerndiff {

/// What results are held to.
struct JudgingFlags {
  std::vector<std::string> known;
  std::string baseline;
  std::vector<std::string> fail_on;
  std::optional<double> inconclusive_limit;
  std::string write_known;
  bool allows_no_launch = false;
};

/// What `run` and `finish` share.
struct ExecutionFlags {
  std::vector<std::string> drivers;
  std::vector<std::string> devices;
  /// "FILE: drivers: " if they come from a matrix file, for messages.
  std::string place_of_drivers;
  std::string out;
  bool overwrite = false;
  bool resume = false;
  std::string shard;
  unsigned jobs = 0;
  std::optional<unsigned> retries;
  bool keep_code = false;
  bool save_buffers = false;
  JudgingFlags judging;
  std::string changed_since;
};

struct RunFlags {
  std::string matrix_file;
  std::vector<std::string> selectors;
  std::vector<std::string> toolkits;
  std::vector<std::string> archs;
  std::vector<std::string> routes;
  /// NAME, or NAME=OPTION.
  std::vector<std::string> option_sets;
  std::string depth;
  std::vector<std::string> inputs;
  std::optional<double> timeout_seconds;
  std::optional<std::size_t> compile_mebibytes;
  bool installs = false;
  bool dry_run = false;
  bool compile_only = false;
  bool git_bisect = false;
  std::string symptom;
  ExecutionFlags execution;

  /// From the matrix file: its option sets and exclusions, and those of its keys that are in force.
  std::vector<OptionSet> defined_sets;
  std::vector<Exclusion> exclusions;
  std::set<std::string> keys_from_file;
};

}  // namespace kerndiff
