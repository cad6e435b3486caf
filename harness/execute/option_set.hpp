#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/model/case.hpp"

namespace kerndiff {

/// NVRTC options that a run adds to every case's own.
struct OptionSet {
  std::string name;
  std::vector<std::string> options;
};

/// Why this cannot be an option set, or "".
std::string fault_in(const OptionSet& set);

/// Each case once for each set, with its options added. No set at all means the default.
std::vector<Case> with_option_sets(std::vector<Case> cases, std::span<const OptionSet> sets);

/// With only the options of its manifest.
Case without_option_set(Case test_case);

}  // namespace kerndiff
