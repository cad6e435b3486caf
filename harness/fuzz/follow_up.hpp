#pragma once

// Follows up the programs that went wrong: shrinks them, groups them, and has new ones blamed.

#include <functional>

#include "harness/fuzz/record.hpp"
#include "harness/fuzz/screen.hpp"
#include "harness/results/known.hpp"
#include "harness/triage/blame/blame.hpp"

namespace kerndiff {

/// A batch with its outcome.
struct ScreenedBatch {
  /// Of the programs.
  std::vector<std::uint64_t> numbers;
  std::vector<Program> programs;
  std::vector<Answer> answers;
  /// For each setting, those of all the programs.
  std::vector<std::vector<Symptom>> symptoms;
  /// For each program, those of its PTX in all settings.
  std::vector<Names> forms;
};

/// Where a campaign tries its programs, and keeps what it finds.
struct FuzzEnvironment {
  std::vector<Setting> settings;
  Alternatives alternatives;
  Path folder;
  /// Gives the text that is kept beside a group of failures.
  std::function<std::string(const Suspect&, const Blame&)> format_blame;
  std::vector<KnownFailure> known_bugs;
};

/// "13.0.88 (sm_80, ptx, emulator)", and any options.
std::string label_of(const Setting& setting);

/// The one in which its case was made.
const Setting& setting_of(const FuzzEnvironment& environment, const FailureGroup& group);

/// The case of a finding.
Path manifest_of(const Path& folder, const FailureGroup& group);

/// Counts each of the batch's failures in a group of `record`. For a new group it writes the files.
void follow_up_failures(Screen& screen, const ScreenedBatch& batch,
                        const FuzzEnvironment& environment, FuzzRecord& record);

}  // namespace kerndiff
