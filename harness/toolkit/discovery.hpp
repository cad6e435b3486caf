#pragma once

#include <vector>

#include "harness/toolkit/toolkit.hpp"

namespace kerndiff {

/// The toolkits that others installed: the system's, those in conda's environments, and the wheels
/// that `python3` can import. Each library is listed once.
std::vector<Toolkit> discover_toolkits();

}  // namespace kerndiff
