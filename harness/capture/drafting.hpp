#pragma once

// From one recorded launch to a case with rules, which has been judged once.

#include "harness/capture/layout.hpp"
#include "harness/capture/report.hpp"

namespace kerndiff::capture {

struct CapturedCase {
  /// One for each buffer.
  std::vector<Slot> slots;
  Draft draft;
  /// The same launch, held to what a GPU gave.
  std::optional<Draft> recorded;
  /// The same with inputs that reach further.
  std::vector<Draft> widened;
  CaseReport report;
};

struct DraftingOptions {
  /// The GPU that ran the launch, or empty.
  std::string gpu;
  bool keeps_size = false;
  bool widens = false;
};

/// `bare` names its kernel and has no launch, and `setting` is on the emulator.
std::variant<CapturedCase, Omission> draft_case(Executor& executor, const Setting& setting,
                                                const Case& bare, const Snapshot& snapshot,
                                                const DraftingOptions& options);

}  // namespace kerndiff::capture
