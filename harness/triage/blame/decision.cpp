#include "harness/triage/blame/decision.hpp"

#include <fmt/core.h>

#include "harness/case/source.hpp"
#include "harness/jit/fast_math.hpp"
#include "harness/judge/fault.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

using enum Check::Finding;

Check check_of_device(const char* name, const Verdict& verdict, Culprit side) {
  if (verdict.status == Status::pass) {
    return {name, clear, "agrees with the reference"};
  }
  return {name, is_failure(verdict.status) ? objects : not_done, verdict.reason, side};
}

/// Each function that returns a bool says whether it has come to a conclusion.
class DecisionTree {
 public:
  DecisionTree(const Case& test_case, Route route, const Verdict& verdict,
               const Experiments& experiments)
      : case_(test_case), route_(route), verdict_(verdict), experiments_(experiments) {}

  Blame decide() && {
    if (objects_to_case() || objects_to_inline_ptx() || is_no_failure()) {
      return std::move(blame_);
    }
    blame_.options = experiments_.find_fewest_options();
    blame_.attempts = experiments_.seek_workarounds();
    if (fails_to_compile(verdict_) && has_broken_down()) {
      blame_crash();
    } else if (is_about_driver_jit()) {
      blame_driver_jit();
    } else if (case_.expect && (fails_to_compile(verdict_) || !reaches_device())) {
      blame_unmet_expectation();
    } else if (fails_to_compile(verdict_)) {
      blame_refusal();
    } else if (!only_differs_from_toolkit() && !is_matter_of_tolerance()) {
      blame_device_result();
    }
    return std::move(blame_);
  }

 private:
  void conclude(Culprit side, std::string reason) {
    blame_.side = side;
    blame_.reason = std::move(reason);
  }

  bool reaches_device() const {
    return verdict_.verified == Verified::run ||
           (verdict_.error && verdict_.error->stage >= Stage::load);
  }

  /// Whether a tool crashed, hung or reported an internal error, which no input excuses.
  bool has_broken_down() const {
    return verdict_.status != Status::fail ||
           (verdict_.error && verdict_.error->cause && verdict_.error->cause->is_internal);
  }

  const Attempt* avoiding(Attempt::Kind kind) const {
    const auto found = std::ranges::find_if(blame_.attempts, [&](const Attempt& attempt) {
      return attempt.kind == kind && attempt.effect == Attempt::Effect::avoids;
    });
    return found == blame_.attempts.end() ? nullptr : &*found;
  }

  /// A kernel that is meant to go wrong is not examined.
  bool objects_to_case() {
    if (case_.launches() && !case_.expect) {
      blame_.evidence = experiments_.examine();
    }
    const Check* objection = first_objection(blame_.evidence);
    if (verdict_.status == Status::timeout && verdict_.error->stage != Stage::load &&
        hangs_on_host(blame_.evidence)) {
      conclude(Culprit::kernel, "it does not end in time on the host either");
      blame_.is_certain = false;
      return true;
    }
    if (objection == nullptr) {
      blame_.is_certain = std::ranges::count(blame_.evidence, not_done, &Check::finding) == 0;
      return false;
    }
    // No kernel can excuse a driver that dies while it loads the code.
    if (verdict_.status != Status::fail && is_failure(verdict_.status) &&
        verdict_.error->stage == Stage::load) {
      return false;
    }
    // Nor does it matter what a kernel would do that never starts.
    if (is_about_driver_jit() || (verdict_.error && verdict_.error->stage == Stage::launch)) {
      return false;
    }
    conclude(objection->side, objection->detail);
    return true;
  }

  bool objects_to_inline_ptx() {
    const std::optional<Check> objection = experiments_.check_inline_ptx();
    if (objection) {
      blame_.evidence.push_back(*objection);
      conclude(objection->side, objection->detail);
      blame_.is_certain = true;
    }
    return objection.has_value();
  }

  bool is_no_failure() {
    if (is_failure(verdict_.status)) {
      return false;
    }
    if (verdict_.status == Status::inconclusive || (verdict_.error && is_killed(*verdict_.error))) {
      conclude(Culprit::undecided, verdict_.reason);
    } else if (verdict_.status == Status::error) {
      // It is the host build that failed, unless the manifest does not fit the kernel.
      const bool is_hosts = !blame_.evidence.empty() && blame_.evidence[0].finding == not_done;
      conclude(is_hosts ? Culprit::reference : Culprit::kernel, verdict_.reason);
      blame_.is_certain = true;
    } else {
      conclude(Culprit::nobody, verdict_.status == Status::pass
                                    ? "the case does not fail"
                                    : "the case does not fail, but is skipped: " + verdict_.reason);
    }
    return true;
  }

  /// It is NVVM if it also stops when it is asked for no more than PTX.
  Culprit compiler_that_stopped() {
    const std::optional<Diagnostic>& cause = verdict_.error->cause;
    if (route_ == Route::ptx) {
      const bool is_later = cause && (cause->tool == Tool::ptxas || cause->tool == Tool::nvjitlink);
      return is_later || !experiments_.compile_to_ptx() ? Culprit::ptxas : Culprit::nvvm;
    }
    const std::optional<Failure> failure = experiments_.compile_to_ptx();
    const bool stops_too = failure && failure->kind == verdict_.error->kind;
    blame_.evidence.push_back({"compile to PTX only", stops_too ? objects : clear,
                               stops_too ? failure->message : "does not stop in that way",
                               Culprit::nvvm});
    return stops_too || (cause && cause->tool == Tool::nvvm) ? Culprit::nvvm : Culprit::ptxas;
  }

  void blame_crash() {
    const bool hangs = verdict_.status == Status::timeout;
    conclude(compiler_that_stopped(), verdict_.reason);
    if (hangs && first_avoiding(blame_.attempts) == nullptr) {
      blame_.is_certain = false;
      blame_.reason += "; nothing that was tried is quicker, so the source may ask for that much";
    }
  }

  bool is_about_driver_jit() const {
    return experiments_.has_driver_jit &&
           (verdict_.error ? verdict_.error->stage == Stage::load
                           : case_.expect && case_.expect->error_class == ErrorClass::load);
  }

  /// The toolkit's own ptxas is the second opinion.
  void blame_driver_jit() {
    const Verdict other = experiments_.judge_on_emulator();
    const bool is_alone = other.status == Status::pass;
    blame_.evidence.push_back({"the toolkit's ptxas", is_alone ? clear : objects,
                               is_alone ? "does as the case expects" : other.reason});
    blame_.is_certain = has_broken_down();
    if (is_alone || blame_.is_certain) {
      conclude(Culprit::ptxas, "in the driver's JIT compiler: " + verdict_.reason);
    } else if (case_.expect) {
      conclude(Culprit::reference,
               "neither the driver nor the toolkit's ptxas gives the error that the case expects");
    } else {
      conclude(uses(case_, Language::ptx) ? Culprit::kernel : Culprit::nvvm,
               "both the driver and the toolkit's ptxas refuse the PTX: " + verdict_.reason);
    }
  }

  void blame_unmet_expectation() {
    if (const Attempt* release = avoiding(Attempt::Kind::release)) {
      conclude(
          verdict_.error ? compiler_that_stopped() : Culprit::nvvm,
          fmt::format("{} gives the expected error, and this release does not", release->change));
    } else {
      conclude(Culprit::reference,
               "no release that was tried gives the error that the case expects");
    }
    blame_.is_certain = false;
  }

  void blame_refusal() {
    const Check host = experiments_.check_on_host();
    blame_.evidence.push_back(host);
    const Attempt* working = avoiding(Attempt::Kind::release);
    working = working != nullptr ? working : avoiding(Attempt::Kind::option);
    const Tool tool = verdict_.error->cause ? verdict_.error->cause->tool : Tool::front_end;
    if (working != nullptr) {
      conclude(compiler_that_stopped(),
               fmt::format("it refuses a source that compiles with {}, perhaps on purpose",
                           working->change));
      blame_.is_certain = false;
    } else if (tool == Tool::nvvm && host.finding == clear) {
      conclude(Culprit::nvvm, "NVVM refuses a source that the front end and the host accept");
      blame_.is_certain = false;
    } else {
      conclude(Culprit::kernel,
               "no release or option that was tried compiles it: " + verdict_.reason);
      blame_.is_certain = host.finding == objects;
    }
  }

  /// When two releases disagree, only the host build can say which is right.
  bool only_differs_from_toolkit() {
    const std::string& release = case_.reference_toolkit;
    if (release.empty() || verdict_.status != Status::fail || verdict_.verified != Verified::run) {
      return false;
    }
    const Verdict against_host = experiments_.judge_against_host();
    if (against_host.status == Status::fail && !blame_.evidence.empty() &&
        blame_.evidence[0].finding == clear) {
      return false;
    }
    if (against_host.status == Status::pass && !is_weak(against_host.reference)) {
      conclude(
          Culprit::reference,
          fmt::format("the host build agrees with this code, and not with the case's reference, "
                      "toolkit {}",
                      release));
    } else {
      conclude(Culprit::undecided,
               fmt::format("it differs from toolkit {}, and there is no host build to say which is "
                           "right",
                           release));
    }
    return true;
  }

  bool is_matter_of_tolerance() {
    // The verdict has already allowed for their documented error.
    const bool is_provoked_by_fast_math =
        std::ranges::any_of(blame_.options->provoking, is_fast_math_option);
    const bool asks_for_equal_bits =
        std::ranges::all_of(verdict_.outputs, [](const Output& output) {
          return output.mismatches == 0 || output.rule.needs_equal_bits();
        });
    if (!fault_of(verdict_).is_near_miss() || !asks_for_equal_bits ||
        avoiding(Attempt::Kind::option) != nullptr || is_provoked_by_fast_math ||
        experiments_.judge_on_emulator().status == Status::pass) {
      return false;
    }
    conclude(Culprit::reference,
             "the values are close at every optimisation level, as those of CUDA's math "
             "functions are, and the case has no tolerance");
    blame_.is_certain = false;
    return true;
  }

  void blame_device_result() {
    const Verdict emulated = experiments_.judge_on_emulator();
    const std::optional<Verdict> real =
        experiments_.judge_on_gpu ? std::optional(experiments_.judge_on_gpu()) : std::nullopt;
    const Check emulator = check_of_device("emulator", emulated, Culprit::nvvm);
    const Check gpu = real ? check_of_device("GPU", *real, Culprit::ptxas)
                           : Check{"GPU", not_done, experiments_.absence_of_gpu};
    blame_.evidence.insert(blame_.evidence.end(), {emulator, gpu});

    if (emulator.finding == clear) {
      conclude(Culprit::ptxas, "the GPU alone differs; the emulator finds the PTX right");
    } else if (emulator.finding == not_done) {
      conclude(Culprit::undecided,
               "the GPU differs, and the emulator cannot say if the PTX is right");
    } else if (gpu.finding == clear) {
      conclude(Culprit::emulator, "the emulator alone differs; the GPU agrees with the reference");
      // ptxas may hide a bug in the PTX.
      blame_.is_certain = false;
    } else if (emulated.status == Status::crash) {
      conclude(Culprit::emulator, emulated.reason);
    } else if (!blames_case_for(emulated)) {
      blame_wrong_ptx(emulated, gpu.finding == objects ? real : std::nullopt);
    }
  }

  /// For what goes wrong on the emulator, and on the GPU if there is one.
  bool blames_case_for(const Verdict& emulated) {
    const std::optional<Failure>& error = emulated.error;
    if (case_.expect && first_avoiding(blame_.attempts) == nullptr) {
      conclude(Culprit::reference, "nothing that was tried gives the error that the case expects");
      blame_.is_certain = false;
    } else if (emulated.status == Status::timeout && first_avoiding(blame_.attempts) == nullptr) {
      conclude(Culprit::undecided, "the host build ends, but the emulator may only be too slow");
    } else if (error && error->stage == Stage::launch && emulated.status == Status::fail) {
      const Attempt* release = avoiding(Attempt::Kind::release);
      const bool has_fitted =
          release != nullptr && error->code_name == "CUDA_ERROR_LAUNCH_OUT_OF_RESOURCES";
      conclude(Culprit::kernel,
               emulated.reason + (has_fitted
                                      ? fmt::format("; it fits with {}, but only __launch_bounds__ "
                                                    "holds every release to that",
                                                    release->change)
                                      : ""));
    } else if (uses_only(case_, Language::ptx)) {
      conclude(Culprit::kernel, "no compiler made this PTX, and it does not do what the case says");
      blame_.is_certain = false;
    } else {
      return false;
    }
    return true;
  }

  void blame_wrong_ptx(const Verdict& emulated, const std::optional<Verdict>& real) {
    if (!real) {
      conclude(Culprit::nvvm, "its PTX, as the emulator runs it, does not do what the source says");
    } else if (is_kept_after_edit(fault_of(emulated), fault_of(*real)) ||
               is_kept_after_edit(fault_of(*real), fault_of(emulated))) {
      conclude(Culprit::nvvm, "the emulator and the GPU agree against the reference");
    } else {
      conclude(Culprit::nvvm, "the emulator and the GPU both fail, though not in one way");
      blame_.is_certain = false;
    }
  }

  const Case& case_;
  Route route_;
  const Verdict& verdict_;
  const Experiments& experiments_;
  Blame blame_;
};

}  // namespace

std::string Blame::summary() const {
  constexpr auto subjects = std::to_array<std::string_view>(
      {"", "the kernel", "the reference", "NVRTC's front end or NVVM",
       "ptxas, the linker or the driver", "the emulator"});
  if (side == Culprit::nobody || side == Culprit::undecided) {
    return (side == Culprit::nobody ? "nothing to blame: " : "undecided: ") + reason;
  }
  return fmt::format("{} is {}at fault: {}", subjects[static_cast<std::size_t>(side)],
                     is_certain ? "" : "probably ", reason);
}

Blame decide_blame(const Case& test_case, Route route, const Verdict& verdict,
                   const Experiments& experiments) {
  return DecisionTree(test_case, route, verdict, experiments).decide();
}

}  // namespace kerndiff
