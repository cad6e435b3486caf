#pragma once

// Answers questions about one kernel by running its builds: the unoptimised PTX on the emulator,
// and the host build with and without its instruments.

#include "harness/execute/executor.hpp"
#include "harness/jit/signature.hpp"
#include "harness/scaffold/debug_info.hpp"
#include "harness/scaffold/evaluations.hpp"
#include "harness/scaffold/overrides.hpp"
#include "reference/host/job.hpp"

namespace kerndiff {

/// Why a kernel may have no defined result for some inputs.
struct Objection {
  /// Empty if there is none.
  std::string reason;
  /// The checks in the PTX cannot tell signed from unsigned arithmetic, so they only suspect.
  bool is_certain = false;
};

class Prober {
 public:
  /// `bare` names its kernel, and has no launch. `setting` is on the emulator. Throws for bad
  /// flags.
  Prober(Executor& executor, const Setting& setting, const Case& bare, const OverrideFlags& flags);

  /// Comes before any question for the host. A case with a launch also names its variables.
  void build_on_host(const Case& test_case);

  const Subject& subject() const { return subject_; }
  /// For a case whose buffers are not just the kernel's parameters: one slot for each.
  void set_slots(std::vector<Slot> slots) {
    subject_.overrides.arguments.resize(slots.size());
    subject_.slots = std::move(slots);
  }
  /// The unoptimised build, and what it says of the kernel.
  const Compilation& code() const { return code_; }
  const Kernel& kernel() const { return kernel_; }
  const DebugInfo& debug_info() const { return debug_info_; }
  /// Why the host build cannot be the reference, or "".
  const std::string& host_obstacle() const { return host_obstacle_; }

  /// Runs the unoptimised code on the emulator, which checks every access.
  Execution run(const Case& test_case, std::span<const Buffer> inputs,
                const Emulation& emulation = {.finds_hazards = true});
  Execution run(const Case& test_case);

  /// Runs the optimised code, to learn its coverage.
  Execution cover(const Case& test_case);

  /// The limit for each such run.
  double seconds() const { return *trial_setting_.limits.run_seconds; }
  void set_seconds(double seconds) { trial_setting_.limits.run_seconds = seconds; }

  /// Whether it is no use to go on: the emulator lacks something, or time has run out too often.
  bool is_hopeless() const;
  bool is_unsupported() const { return is_unsupported_; }

  /// The first race on a buffer, or "".
  std::string race_in(const Case& test_case);

  /// Why the host build gives no result, or "". If it lacks a function, that becomes its obstacle.
  std::string host_trouble_in(const Case& test_case);

  /// Builds the case for the host, and tells whether one run there takes longer than this.
  bool is_slow_on_host(const Case& test_case, double limit_seconds);

  /// For a case that runs. `suspects_overflow` is false if its inputs give no cause for any.
  Objection undefined_behaviour_in(const Case& test_case, bool suspects_overflow);

  /// Whether the outputs show the sign or payload of NaNs that the host and a GPU make differently.
  bool shows_own_nans(const Case& test_case);

  Evaluations evaluate(const Case& test_case);

 private:
  Kernel kernel_in(const Compilation& code) const;
  Compilation for_trials(Compilation code) const;
  HostResult on_host(const Case& test_case, std::span<const Buffer> inputs) const;
  void evaluate_ptx(const Case& test_case, const Setting& setting, Evaluations& found);
  /// Nothing if the sanitizers cannot tell.
  std::optional<std::string> ask_sanitizers(const Case& test_case);

  Executor& executor_;
  const Setting& setting_;
  const Case& bare_;
  Compilation code_;
  /// The optimised build, if it compiles.
  Compilation own_code_;
  Kernel kernel_;
  /// As much of `code_` as a launch needs.
  Compilation trial_code_;
  DebugInfo debug_info_;
  /// With a shorter time limit.
  Setting trial_setting_;
  unsigned timeouts_ = 0;
  bool is_unsupported_ = false;
  HostSettings host_;
  Subject subject_;
  std::string host_obstacle_;
  Path library_;
  bool uses_volatile_ = false;
  /// The host build that tells of its accesses, once it is needed. Empty if there is none.
  std::optional<Path> watched_;
};

/// What went wrong in a launch, or "".
std::string trouble_in(const Execution& execution);

}  // namespace kerndiff
