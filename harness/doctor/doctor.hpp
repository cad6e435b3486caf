#pragma once

#include <string>
#include <vector>

#include "harness/jit/checkup.hpp"

namespace kerndiff {

/// Comma-separated SETs, as `run` takes them. An empty one means the default.
struct SetUp {
  std::string toolkits;
  std::string drivers;
  std::string archs;
};

/// About a part of a toolkit, about a driver, or about the two together.
struct Diagnosis {
  /// A version; or the item of the SET, if that names no usable toolkit.
  std::string toolkit;
  std::string driver;
  Checkup checkup;

  bool is_problem() const {
    return checkup.health == Health::broken || checkup.health == Health::foreign;
  }
};

/// Tries each driver, each part of each toolkit, and each toolkit's code on each driver. One
/// problem does not keep it from finding the next. Throws only for an arch that is misspelt.
std::vector<Diagnosis> examine(const SetUp& set_up);

}  // namespace kerndiff
