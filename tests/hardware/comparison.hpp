#pragma once

#include <array>
#include <string>
#include <string_view>
#include <vector>

#include "tests/hardware/recording.hpp"

namespace kerndiff::hardware {

enum class Cause { bits, nan_payload, beyond_limit, failure, error_code, status, digest };

constexpr auto names_of(Cause /*tag*/) {
  return std::to_array<std::string_view>({"other bits", "other NaN payload", "beyond the limit",
                                          "did not run", "other error code", "other status",
                                          "other digest"});
}

struct Disagreement {
  Cause cause = Cause::bits;
  /// The probe or the case.
  std::string subject;
  std::string detail;

  auto operator<=>(const Disagreement&) const = default;
};

/// A driver beside the emulator.
struct Comparison {
  std::size_t compared = 0;
  /// What is left open, or one side does not take.
  std::size_t passed_over = 0;
  std::vector<Disagreement> disagreements;
};

/// One line, cause first.
std::string describe(const Disagreement& disagreement);

/// Asks the emulator what the recorded driver was asked. Of a sweep it runs a sample.
Comparison replay(const Recording& recording);

/// Compares two sides of one staged run. Each is a results.json, or the journal.jsonl of a run that
/// was stopped. A cubin's result is set beside the emulator's result for the PTX.
Comparison compare_suites(const Path& driver_results, const Path& emulator_results);

/// Runs the packed folder's program behind the recorder, and keeps its output and its recording.
void record_capture(const Driver& driver, const Path& folder);

/// Compares two such folders: the program's own checks, and the memory around each launch.
Comparison compare_captures(const Path& driver_folder, const Path& emulator_folder);

}  // namespace kerndiff::hardware
