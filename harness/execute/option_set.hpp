#pragma once

#include <string>
#include <vector>

#include "harness/model/case.hpp"

namespace kerndiff {

/// Compiler options that a run adds to every case's own.
struct OptionSet {
  std::string name{default_option_set};
  std::vector<std::string> options;
};

/// Why this cannot be an option set, or "".
std::string problem_with(const OptionSet& set);

/// The set's options that the case does not have already. NVRTC refuses some that stand twice.
std::vector<std::string> added_options(const Case& test_case, const OptionSet& set);

/// The case as if its manifest had those options too.
Case with_options(Case test_case, const OptionSet& set);

/// The case's hash in the results of this set.
std::string hash_with(const Case& test_case, const OptionSet& set);

}  // namespace kerndiff
