#pragma once

// From a kernel to a manifest that runs.

#include "harness/scaffold/prober.hpp"

namespace kerndiff {

/// The same case with other inputs, and the rules that suit those.
struct InputSet {
  InputKind kind = InputKind::ordinary;
  /// That of its kind, with a number if there may be several.
  std::string name;
  /// With a problem, it stays out of the manifest, and that clause says why.
  Draft draft;
};

/// The first result that counts against the toolkit.
struct FirstFailure {
  std::string inputs;
  std::string arch;
  Verdict verdict;
};

struct Scaffold {
  Subject subject;
  Draft draft;
  /// What the draft's own inputs are.
  InputKind kind = InputKind::ordinary;
  std::vector<InputSet> input_sets;
  std::optional<FirstFailure> finding;
};

/// Drafts a manifest, and tries it in `setting`, which is on the emulator. `bare` names its kernel,
/// and has no launch. Throws for bad flags. A kernel that cannot be made to run, or be checked,
/// gives a draft with a problem.
Scaffold draft_manifest(Executor& executor, const Setting& setting, const Case& bare,
                        const OverrideFlags& flags, const StepListener& on_step);

}  // namespace kerndiff
