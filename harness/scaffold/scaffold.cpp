#include "harness/scaffold/scaffold.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/case/inputs.hpp"
#include "harness/scaffold/declaration.hpp"
#include "harness/scaffold/kernels.hpp"
#include "harness/scaffold/proposal.hpp"
#include "harness/scaffold/refinement.hpp"
#include "harness/support/text.hpp"
#include "reference/host/instrumented.hpp"
#include "reference/host/observe.hpp"

namespace kerndiff {
namespace {

/// A wrong guess can make a kernel loop for ever, so a trial gets this share of the time limit.
constexpr double trial_share = 1.0 / 6;

class Drafter {
 public:
  Drafter(Bench& bench, const Setting& setting, const Case& bare, const WishFlags& flags)
      : bench_(bench),
        setting_(setting),
        bare_(bare),
        code_(plainest_code(bench, bare, setting)),
        kernel_(kernel_in(code_)),
        rehearsal_(rehearse(code_)),
        host_{kernel_.symbol, setting.target.arch, {bench.limits.run_seconds * trial_share}} {
    // Optimised code has the plainer data flow.
    const Compilation own = bench.compile(bare, setting);
    const Compilation& surveyed = own.failure ? code_ : own;
    subject_.survey = survey_ptx(surveyed.ptx, kernel_in(surveyed).symbol);
    const std::string_view ir =
        bare.language == Language::nvvm_ir ? std::string_view(bare.source) : "";
    const auto declared = slots_in_debug_info(read_debug_info(code_.ptx), kernel_);
    subject_.slots = completed(declared ? *declared : slots_in_code(kernel_, subject_.survey, ir),
                               kernel_, subject_.survey);
    subject_.wishes = read_wishes(flags, subject_.slots);
    host_obstacle_ = bare.language == Language::cuda
                         ? build_for_host(bare, host_, FloatFolding::allowed).failure
                         : "the host can build only CUDA C++";
    if (host_obstacle_.empty()) {
      watched_ = build_for_host(bare, host_, FloatFolding::allowed, Instrument::accesses).library;
    }
  }

  Scaffold make() && {
    Draft draft = make_draft(false);
    if (const std::string objection = undefined_behaviour_in(draft); !objection.empty()) {
      Draft timid = make_draft(true);
      if (timid.problem.empty() && undefined_behaviour_in(timid).empty()) {
        draft = std::move(timid);
        draft.notes.push_back(fmt::format(
            "The inputs are small and positive, since others lead to undefined behaviour: {}.",
            objection));
      } else {
        draft.problem = fmt::format(
            "The kernel has undefined behaviour: {}. Mend it, or give inputs that avoid it, here "
            "or with --arg.",
            objection);
      }
    }
    if (subject_.survey.has_unset_constants) {
      draft.notes.emplace_back(
          "It reads a __constant__ variable that has no initialiser. A manifest cannot set one, so "
          "it is all zeros.");
    }
    for (std::size_t position = 0; position < subject_.slots.size(); ++position) {
      // With a digest, a long list goes to a file of its own.
      if (Argument& argument = draft.test_case.arguments[position];
          subject_.wishes.arguments[position].file.empty()) {
        argument.files_digest = digest(argument.name);
      }
    }
    return {std::move(subject_), std::move(draft)};
  }

 private:
  Draft make_draft(bool is_timid) {
    const RaceFinder find_race = [this](const Case& test_case) { return race_in(test_case); };
    Fit fit = fit_kernel(rehearsal_, find_race, subject_, bare_, is_timid);
    fit.trouble = replaced(fit.trouble, (bare_.source_path.parent_path() / "").string(), "");
    Draft draft = refine(rehearsal_, find_race, subject_, fit, is_timid);
    draft.problem = problem_of(fit, draft);
    if (draft.problem.empty()) {
      choose_reference(draft);
    }
    if (draft.problem.empty()) {
      choose_rules(draft);
    }
    if (fit.runs && bare_.language == Language::ptx) {
      record_outputs(draft);
    }
    return draft;
  }

  /// A failure is only the reason to ask. It is the sanitizers that object, or do not.
  std::string undefined_behaviour_in(const Draft& draft) {
    const Case& test_case = draft.test_case;
    if (!draft.problem.empty() || !host_obstacle_.empty() ||
        bench_.judge(test_case, setting_).status == Status::pass) {
      return "";
    }
    return run_instrumented(test_case, make_inputs(test_case), host_, Instrument::address, true)
        .objection;
  }

  Kernel kernel_in(const Compilation& code) const {
    const std::vector<Kernel> kernels = kernels_in(code.ptx);
    const auto found = std::ranges::find(kernels, choose_kernel(bare_, kernels, code.entry).symbol,
                                         &Kernel::symbol);
    return found == kernels.end() ? Kernel{} : *found;
  }

  Rehearsal rehearse(const Compilation& code) const {
    return {setting_.driver, code.ptx, kernel_in(code).symbol,
            bench_.limits.run_seconds * trial_share};
  }

  std::string race_in(const Case& test_case) {
    const std::vector<Buffer> inputs = make_inputs(test_case);
    if (!watched_.empty()) {
      HostJob job = job_of(test_case, inputs, watched_);
      job.seeks_races = true;
      return run_once(job, host_.limits).race;
    }
    const bool is_steady =
        subject_.survey.has_atomics || rehearsal_.run(test_case, inputs, {}).buffers ==
                                           rehearsal_.run_backward(test_case, inputs).buffers;
    return is_steady ? "" : "a race: its results change with the order of blocks";
  }

  std::string problem_of(const Fit& fit, const Draft& draft) const {
    const auto deep = std::ranges::find(subject_.slots, true, &Slot::holds_pointers);
    if (!fit.runs && deep != subject_.slots.end()) {
      return fmt::format(
          "'{}' points to addresses, which a manifest cannot give. Write a kernel that takes those "
          "buffers one by one and calls this one's body.",
          deep->name);
    }
    if (!fit.runs && rehearsal_.is_hopeless() &&
        fit.trouble.find("ran past") == std::string::npos) {
      return fmt::format(
          "The emulator cannot run it: {}. The sizes and the launch are untried guesses. Check "
          "them, and run it with --driver system.",
          fit.trouble);
    }
    if (!fit.runs) {
      return fmt::format(
          "No guess ran to its end. With this one: {}. Set the sizes, the launch and the inputs "
          "that the kernel needs, here or with --arg, --count, --grid and --block.",
          fit.trouble);
    }
    if (!fit.trouble.empty()) {
      const bool is_race =
          fit.trouble.starts_with("a race") || fit.trouble.find("races with") != std::string::npos;
      return fmt::format(
          "With every launch tried, the kernel {}{}. Mend the kernel, or give the launch and the "
          "inputs that avoid it, here or with --grid, --block and --arg.",
          fit.trouble.starts_with("a race") ? "has "
          : is_race                         ? "has a race: "
                                            : "does something undefined: ",
          fit.trouble);
    }
    const bool writes = std::ranges::any_of(
        draft.annotations, [](const Annotation& one) { return one.direction.ends_with("output"); });
    return writes || subject_.survey.prints
               ? ""
               : "The kernel changes no buffer with these arguments, so there is nothing to check. "
                 "Give it values with which it does, here or with --arg.";
  }

  void choose_reference(Draft& draft) {
    if (host_obstacle_.empty()) {
      const Expectation result =
          bench_.on_host(draft.test_case, {host_.entry, host_.arch, {bench_.limits.run_seconds}});
      if (!result.problem.starts_with("the host has no definition")) {
        if (!result.problem.empty() || result.fault) {
          draft.problem = fmt::format("It runs on the emulator, but not in the host build: {}{}.",
                                      result.problem, result.fault_message);
        }
        return;
      }
      host_obstacle_ = without_advice(result.problem);
    }
    if (bare_.language == Language::ptx) {
      return;
    }
    draft.test_case.reference_toolkit = setting_.release();
    draft.notes.push_back(
        fmt::format("The reference is release {0}, since {1}. A pass then proves only that a "
                    "toolkit agrees with {0}, not that "
                    "either is right: a fault that both have goes unseen, and a failure may be the "
                    "fault of {0}. For an "
                    "independent check, give the outputs `expected` values.",
                    setting_.release(), host_obstacle_));
  }

  /// No toolkit compiles PTX, so none can be its reference.
  void record_outputs(Draft& draft) {
    std::vector<Argument>& arguments = draft.test_case.arguments;
    for (Argument& argument : arguments) {
      // Poison must never be the right answer, as it would be where nothing is written.
      argument.input =
          argument.has_input() ? argument.input : uniform_for(argument.name, argument.type, 1, 100);
    }
    std::vector<Buffer> outputs = rehearsal_.run(draft.test_case).buffers;
    for (std::size_t position = 0; position < outputs.size(); ++position) {
      if (draft.annotations[position].direction.ends_with("output")) {
        arguments[position].expected = std::move(outputs[position]);
      }
    }
    draft.notes.emplace_back(
        "The expected values are what the emulator made of this PTX. A pass on a GPU proves that "
        "the two agree, "
        "and a pass on the emulator proves nothing. For an independent check, put in values of "
        "your own.");
  }

  Evaluations evaluate(const Case& test_case) {
    Evaluations found;
    if (host_obstacle_.empty()) {
      evaluate_on_host(test_case, host_, found);
    }
    // The host build rounds each product of 16-bit floats, which a GPU need not.
    if (!host_obstacle_.empty() || found.needs_emulator || subject_.survey.multiplies_halves) {
      Compilation code = bench_.compile(test_case, setting_, Build::uncontracted);
      code = code.failure ? code_ : code;
      if (test_case.language != Language::ptx && !forbids_contraction(test_case)) {
        code.ptx = made_fusable(std::move(code.ptx));
      }
      Rehearsal rehearsal = rehearse(code);
      evaluate_on_emulator(test_case, rehearsal, !host_obstacle_.empty(), found);
    }
    return found;
  }

  void choose_rules(Draft& draft) {
    Draft strict = draft;
    Evaluations evaluations = evaluate(draft.test_case);
    Misfits misfits = propose_rules(subject_, evaluations, draft);
    if (misfits.blames_contraction && bare_.language != Language::ptx) {
      const std::string option = bare_.language == Language::cuda ? "--fmad=false" : "-fma=0";
      strict.test_case.options.push_back(option);
      strict.notes.push_back(
          fmt::format("{}, so the options forbid contraction with {}. The case then says nothing "
                      "about fused code.",
                      misfits.ill_conditioned.empty()
                          ? "No tolerance suits a buffer that mixes floats with other types"
                          : fmt::format("The output {} is ill-conditioned: a fused multiply and "
                                        "add changes more than its last digits",
                                        join(misfits.ill_conditioned, ", ")),
                      option));
      draft = std::move(strict);
      evaluations = evaluate(draft.test_case);
      misfits = propose_rules(subject_, evaluations, draft);
    }
    std::ranges::move(evaluations.gaps, std::back_inserter(draft.notes));
    if (!misfits.raced.empty()) {
      draft.problem = fmt::format(
          "The kernel has a race: {} changes with the order of threads, though it uses no atomics. "
          "No tolerance is right for that. Mend the kernel.",
          join(misfits.raced, ", "));
    } else if (!misfits.ill_conditioned.empty()) {
      draft.problem = fmt::format(
          "The output {} is ill-conditioned, so a right compiler may fail it. Choose inputs that "
          "avoid the cancellation or the threshold, here or with --arg, or give a tolerance of "
          "your own.",
          join(misfits.ill_conditioned, ", "));
    }
  }

  Bench& bench_;
  const Setting& setting_;
  const Case& bare_;
  Compilation code_;
  Kernel kernel_;
  Rehearsal rehearsal_;
  HostSettings host_;
  Subject subject_;
  /// Why the host build cannot be the reference, or "".
  std::string host_obstacle_;
  /// The host build that tells of its accesses, if there is one.
  Path watched_;
};

}  // namespace

Scaffold draft_manifest(Bench& bench, const Setting& setting, const Case& bare,
                        const WishFlags& flags) {
  return Drafter(bench, setting, bare, flags).make();
}

}  // namespace kerndiff
