#include "harness/emulator/checks/coverage.hpp"

#include <map>

namespace kerndiff::emulator {

void CoverageMap::add(const Function& kernel, const Outcome& outcome) {
  if (!outcome.steps_run.empty()) {
    launched_.insert(&kernel);
    add_marks(steps_run_, outcome.steps_run);
  }
}

void CoverageMap::for_each_instruction(
    const Program& program,
    const std::function<void(const KerndiffEmulatorInstruction&)>& visit) const {
  std::map<std::size_t, const Function*> by_entry;
  for (const Function* kernel : launched_) {
    for (const Function* function : functions_reached_from(program, *kernel)) {
      if (function->is_defined) {
        by_entry[function->entry] = function;
      }
    }
  }
  for (const auto& [entry, function] : by_entry) {
    for (const auto& [step, ptx_line] : function->instructions) {
      const SourceLine& source = std::prev(program.source_lines.upper_bound(step))->second;
      const auto line = static_cast<unsigned>(source.file.empty() ? ptx_line : source.line);
      visit({source.file.c_str(), line, steps_run_[step] != 0});
    }
  }
}

}  // namespace kerndiff::emulator
