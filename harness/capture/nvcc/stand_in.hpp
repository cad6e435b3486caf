#pragma once

// A folder that builds take for a CUDA toolkit. It has the headers and compilers of a real release,
// but its nvcc stores where each image came from, and its runtime and driver are kerndiff's.

#include <string>
#include <vector>

#include "harness/toolkit/toolkit.hpp"

namespace kerndiff::capture {

struct StandIn {
  /// It depends only on the cache and the release, so a configured build folder works again later.
  Path folder;
  /// NAME=VALUE settings that lead a build and its programs there.
  std::vector<std::string> environment;
};

/// Makes or refreshes the folder. What is already right is not touched, so Make rebuilds nothing,
/// and other processes may use it meanwhile. `host_compiler` is for commands that name none. A
/// toolkit that lacks nvcc gives a folder that lacks it too.
StandIn prepare_stand_in(const Toolkit& toolkit, const std::string& host_compiler);

}  // namespace kerndiff::capture
