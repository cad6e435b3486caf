#pragma once

// A C++ program that shows a fault with only NVRTC and a driver.

#include <string>

#include "harness/execute/case_run.hpp"

namespace kerndiff {

struct Standalone {
  /// Empty if there can be none.
  std::string source;
  /// Why not.
  std::string obstacle;
  bool needs_driver = false;
};

/// `passing` may be null. An element that is off there too is not held against a release.
Standalone make_standalone(const Case& test_case, const CaseRun& failing, const Verdict* passing);

}  // namespace kerndiff
