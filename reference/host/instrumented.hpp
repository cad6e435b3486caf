#pragma once

#include <span>

#include "reference/host/build.hpp"
#include "reference/host/job.hpp"

namespace kerndiff {

struct InstrumentedRun {
  /// What the instrument has against the kernel, in one line, or empty.
  std::string objection;
  /// Why it did not see the kernel to its end, if it has no objection.
  std::string obstacle;
  /// With neither of those, how the launch ended.
  HostResult result;
};

/// Builds the case with an instrument and launches it once. To name the line of a bad access or of
/// an uninitialised value takes longer than all the rest.
InstrumentedRun run_instrumented(const Case& test_case, std::span<const Buffer> inputs,
                                 const HostSettings& settings, Instrument instrument,
                                 bool names_lines);

}  // namespace kerndiff
