#pragma once

// The decision tree of `kerndiff blame`. It runs nothing itself.

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/triage/blame/examination.hpp"
#include "harness/triage/workaround.hpp"

namespace kerndiff {

/// What can be found out about a result. Each takes seconds, so the tree asks only for those on
/// its path.
struct Experiments {
  /// The checks of the kernel and the reference, the host build first. Empty if the case does not
  /// compile or its arguments do not fit.
  std::function<std::vector<Check>()> examine;
  /// An objection to the kernel's inline PTX, if there is one.
  std::function<std::optional<Check>()> check_inline_ptx;
  /// Whether the host's compiler takes the source.
  std::function<Check()> check_on_host;
  std::function<OptionRoles()> find_fewest_options;
  /// Other options, routes, archs and releases.
  std::function<std::vector<Attempt>()> seek_workarounds;
  /// What stops a compile that asks for no more than PTX, if anything does.
  std::function<std::optional<Failure>()> compile_to_ptx;
  /// With the host build in place of the case's own reference.
  std::function<Verdict()> judge_against_host;
  std::function<Verdict()> judge_on_emulator;
  /// Empty if there is no GPU, and then `absence_of_gpu` says why.
  std::function<Verdict()> judge_on_gpu;
  std::string absence_of_gpu;
  /// Whether a real driver's JIT compiler got the PTX before the emulator did.
  bool has_driver_jit = false;
};

struct Blame {
  Culprit side = Culprit::undecided;
  /// One line.
  std::string reason;
  /// False if a check that could have cleared that side was not done.
  bool is_certain = true;
  std::vector<Check> evidence;

  /// These two are sought only where neither the kernel nor the reference has been found at fault.
  std::optional<OptionRoles> options;
  std::vector<Attempt> attempts;

  /// The answer in one line, as errors and the record of a fuzz campaign quote it.
  std::string summary() const;
};

/// It rules out the kernel and the reference first, and only then asks which compiler or device
/// gave `verdict`.
Blame decide_blame(const Case& test_case, Route route, const Verdict& verdict,
                   const Experiments& experiments);

}  // namespace kerndiff
