#pragma once

#include "harness/toolkit/selection.hpp"
#include "harness/triage/bench.hpp"

namespace kerndiff {

inline Setting emulated_setting(const char* release, const char* arch) {
  return {std::make_shared<const Compiler>(
              select_toolkits(release, built_in_catalogue(), ToolkitCache()).at(0)),
          open_driver("emulator"),
          {arch}};
}

}  // namespace kerndiff
