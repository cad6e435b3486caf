// Asks the emulator which instructions of the loaded module have run.

#include <map>

#include "harness/device/context.hpp"

namespace kerndiff {
namespace {

struct CoverageTally {
  Coverage coverage;
  std::vector<std::uint32_t> missed;
  std::map<std::string, std::map<std::uint32_t, bool>> has_line_run;

  void add(const KerndiffEmulatorInstruction& instruction) {
    if (!instruction.has_run) {
      missed.push_back(static_cast<std::uint32_t>(coverage.instructions));
    }
    coverage.executed = ++coverage.instructions - missed.size();
    has_line_run[instruction.file][instruction.line] |= instruction.has_run;
  }
};

}  // namespace

void Context::add_coverage(Execution& execution) const {
  CoverageTally tally;
  if (const auto list =
          library_.find<decltype(kerndiff_emulator_coverage)>("kerndiff_emulator_coverage")) {
    list(module_, &tally, [](void* client, const KerndiffEmulatorInstruction* instruction) {
      static_cast<CoverageTally*>(client)->add(*instruction);
    });
  }
  for (const auto& [file, lines] : tally.has_line_run) {
    for (const auto& [line, has_run] : lines) {
      if (!has_run && line != 0) {
        tally.coverage.lines_never_run[file].push_back(line);
      }
    }
  }
  if (tally.coverage.instructions > 0) {
    execution.coverage = std::move(tally.coverage);
    execution.missed_instructions = std::move(tally.missed);
  }
}

}  // namespace kerndiff
