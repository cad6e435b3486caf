#pragma once

#include <functional>
#include <set>
#include <vector>

#include "harness/emulator/extension.hpp"
#include "harness/emulator/machine/launch.hpp"

namespace kerndiff::emulator {

/// Watches the launches of one loaded module. It needs only their outcomes, so they may still use
/// all cores.
class CoverageMap {
 public:
  void add(const Function& kernel, const Outcome& outcome);

  /// Those of the launched kernels and of what they may call, in the order of the text.
  void for_each_instruction(
      const Program& program,
      const std::function<void(const KerndiffEmulatorInstruction&)>& visit) const;

 private:
  std::set<const Function*> launched_;
  StepMarks steps_run_;
};

}  // namespace kerndiff::emulator
