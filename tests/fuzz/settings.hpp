#pragma once

#include "harness/execute/executor.hpp"
#include "harness/toolkit/selection.hpp"

namespace kerndiff {

inline Setting emulated_setting(const char* release, const char* arch) {
  return {select_toolkits(release, built_in_catalogue(), ToolkitCache()).at(0),
          open_driver("emulator"),
          {arch}};
}

}  // namespace kerndiff
