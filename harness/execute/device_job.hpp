#pragma once

// The one place where a case meets its code and becomes a request to a device.

#include <span>
#include <string>

#include "harness/execute/setting.hpp"
#include "harness/jit/signature.hpp"

namespace kerndiff {

/// All that a device needs to run a case but the code, so that it can run with several builds.
class DeviceJob {
 public:
  /// `inputs` are the buffers' contents at the start.
  DeviceJob(const Case& test_case, const Setting& setting, const Symbols& symbols,
            std::span<const Buffer> inputs);

  Execution run(Device& device, std::string image, const Emulation& emulation,
                bool in_new_context = false) const;

 private:
  Script script_;
  Limits limits_;
  int card_;
};

}  // namespace kerndiff
