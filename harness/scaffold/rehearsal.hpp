#pragma once

#include <functional>
#include <span>

#include "harness/device/driver.hpp"

namespace kerndiff {

/// Launches one kernel on the emulator, which checks every access, again and again.
class Rehearsal {
 public:
  Rehearsal(const Driver& emulator, std::string ptx, std::string entry, double seconds);

  Execution run(const Case& test_case, std::span<const Buffer> inputs,
                const Emulation& emulation = {.finds_hazards = true});
  Execution run(const Case& test_case);

  /// With the blocks from the last to the first.
  Execution run_backward(const Case& test_case, std::span<const Buffer> inputs);

  /// Whether it is no use to go on: the emulator lacks something, or time has run out too often.
  bool is_hopeless() const;

 private:
  Execution launch(const std::string& ptx, const Case& test_case, std::span<const Buffer> inputs,
                   const Emulation& emulation);

  Driver emulator_;
  Device device_;
  std::string ptx_;
  std::string entry_;
  Limits limits_;
  unsigned timeouts_ = 0;
  bool is_unsupported_ = false;
};

/// What went wrong in a launch, or "".
std::string trouble_in(const Execution& execution);

}  // namespace kerndiff
