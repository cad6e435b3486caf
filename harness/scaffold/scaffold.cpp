#include "harness/scaffold/scaffold.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/scaffold/input_sets.hpp"
#include "harness/scaffold/newer_nvvm.hpp"
#include "harness/scaffold/problems.hpp"
#include "harness/scaffold/refinement.hpp"
#include "harness/scaffold/rule_choice.hpp"
#include "harness/scaffold/widening.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

class Drafter {
 public:
  Drafter(Executor& executor, const Setting& setting, const Case& bare, const OverrideFlags& flags,
          const StepListener& on_step)
      : executor_(executor),
        setting_(setting),
        bare_(bare),
        on_step_(on_step),
        prober_(executor, setting, bare, flags),
        made_{prober_.subject()},
        subject_(made_.subject),
        draft_(made_.draft) {}

  Scaffold make() && {
    prober_.build_on_host(bare_);
    draft_ = defined_draft();
    if (draft_.problem.empty()) {
      on_step_("choosing the rules");
      choose_rules(prober_, draft_);
      fall_back_on_whole_numbers();
    }
    const std::string unset = problem_of_variables(subject_.survey, bare_);
    draft_.problem += (draft_.problem.empty() || unset.empty() ? "" : " ") + unset;
    if (draft_.problem.empty()) {
      add_input_sets();
    }
    note_reference();
    finish(draft_);
    for (InputSet& set : made_.input_sets) {
      finish(set.draft);
    }
    if (draft_.problem.empty()) {
      try_out();
    }
    return std::move(made_);
  }

 private:
  Draft fitted_draft(bool keeps_inputs_small) {
    Fit fit = fit_kernel(prober_, subject_, bare_, keeps_inputs_small, on_step_);
    fit.trouble = without_folder(fit.trouble);
    Draft draft = refine(prober_, subject_, fit, keeps_inputs_small);
    draft.problem = problem_of_fit(subject_, prober_, fit, draft);
    if (const std::string trouble =
            draft.problem.empty() ? prober_.host_trouble_in(draft.test_case) : "";
        !trouble.empty()) {
      draft.problem =
          fmt::format("It runs on the emulator, but not in the host build: {}.", trouble);
    }
    return draft;
  }

  Objection objection_to(const Draft& draft) {
    bool suspects_overflow = false;
    for (std::size_t position = 0; position < subject_.slots.size(); ++position) {
      const Slot& slot = subject_.slots[position];
      suspects_overflow = suspects_overflow || (slot.is_buffer && may_overflow(slot) &&
                                                draft.test_case.buffers[position].has_input());
    }
    return prober_.undefined_behaviour_in(draft.test_case, suspects_overflow);
  }

  /// As a cast to an unsigned integer needs. Nothing if that does not remove the objection.
  std::optional<Draft> with_positive_floats(Draft draft) {
    bool has_changed = false;
    for (std::size_t position = 0; position < subject_.slots.size(); ++position) {
      BufferSpec& argument = draft.test_case.buffers[position];
      auto* range = std::get_if<Generator>(&argument.input);
      if (range != nullptr && is_float(argument.type) &&
          to_double(argument.type, range->first) < 0 &&
          !subject_.overrides.arguments[position].has_input()) {
        range->first = 0;
        has_changed = true;
      }
    }
    const Case& changed = draft.test_case;
    if (!has_changed || !trouble_in(prober_.run(changed)).empty() ||
        !prober_.host_trouble_in(changed).empty() || !objection_to(draft).reason.empty()) {
      return std::nullopt;
    }
    draft.notes.push_back(note_on_objection("The floats are positive"));
    return draft;
  }

  std::string note_on_objection(std::string_view remedy) const {
    return fmt::format("{}, since others {} to undefined behaviour: {}.", remedy,
                       objection_.is_certain ? "lead" : "may lead", objection_.reason);
  }

  /// One that runs, with inputs on which the kernel is defined if there are any.
  Draft defined_draft() {
    Draft draft = fitted_draft(false);
    if (!draft.problem.empty()) {
      return draft;
    }
    on_step_("looking for undefined behaviour");
    objection_ = objection_to(draft);
    if (objection_.reason.empty()) {
      return draft;
    }
    if (std::optional<Draft> positive = with_positive_floats(draft)) {
      objection_ = {};
      return std::move(*positive);
    }
    Draft with_small_inputs = fitted_draft(true);
    if (!with_small_inputs.problem.empty() || !objection_to(with_small_inputs).reason.empty()) {
      return draft;
    }
    with_small_inputs.notes.push_back(note_on_objection("The inputs are small and positive"));
    objection_ = {};
    return with_small_inputs;
  }

  /// Whole numbers may give exact results where ordinary ones allow no sound rule.
  void fall_back_on_whole_numbers() {
    if (draft_.problem.empty() && !has_unbounded_sum(draft_)) {
      return;
    }
    on_step_("trying the inputs 'whole'");
    std::optional<Draft> whole = with_inputs(InputKind::whole, prober_, draft_);
    if (!whole) {
      return;
    }
    for (std::size_t position = 0; position < whole->annotations.size(); ++position) {
      whole->annotations[position].length = draft_.annotations[position].length;
    }
    draft_ = std::move(*whole);
    draft_.notes.emplace_back(
        "The floats are small whole numbers, which make the results exact. With others, rounding "
        "allows no rule that is both safe and strict.");
    made_.kind = InputKind::whole;
  }

  void add_input_sets() {
    for (const InputKind kind : subject_.overrides.input_kinds) {
      if (kind == InputKind::ordinary || kind == InputKind::branches || kind == made_.kind) {
        continue;
      }
      on_step_(fmt::format("trying the inputs '{}'", name_of(kind)));
      if (std::optional<Draft> draft = with_inputs(kind, prober_, draft_)) {
        draft->problem = without_folder(draft->problem);
        made_.input_sets.push_back({kind, std::string(name_of(kind)), std::move(*draft)});
      }
    }
    if (std::ranges::count(subject_.overrides.input_kinds, InputKind::branches) > 0) {
      add_branches();
    }
  }

  void add_branches() {
    on_step_("looking for inputs that reach the rest");
    std::vector<const Case*> others;
    for (const InputSet& set : made_.input_sets) {
      if (set.draft.problem.empty()) {
        others.push_back(&set.draft.test_case);
      }
    }
    Widening widening = widen(prober_, draft_, others);
    for (std::size_t number = 0; Draft & draft : widening.drafts) {
      made_.input_sets.push_back(
          {InputKind::branches, fmt::format("branches{}", ++number), std::move(draft)});
    }
    if (widening.coverage && widening.coverage->percent() < 100) {
      draft_.notes.push_back(note_on(*widening.coverage));
    }
  }

  void note_reference() {
    if (bare_.source().language == Language::ptx) {
      draft_.notes.emplace_back(
          "The expected values are what the emulator made of this PTX. A pass on a GPU proves that "
          "the two agree, and a pass on the emulator proves nothing. For an independent check, put "
          "in values of your own.");
    } else if (!prober_.host_obstacle().empty()) {
      draft_.notes.push_back(fmt::format(
          "The reference is each toolkit's own unoptimised build, since {}. A pass then proves "
          "that "
          "optimising changes nothing, not that either build is right. For an independent check, "
          "give the outputs `expected` values.",
          without_folder(prober_.host_obstacle())));
    }
  }

  void finish(Draft& draft) {
    if (bare_.source().language == Language::ptx) {
      record_outputs(draft);
    }
    for (std::size_t position = 0; position < subject_.slots.size(); ++position) {
      // With a digest, a long list goes to a file of its own.
      if (BufferSpec& argument = draft.test_case.buffers[position];
          subject_.overrides.arguments[position].file.empty()) {
        argument.files_digest = digest(argument.name);
      }
    }
  }

  /// No toolkit compiles PTX, so none can be its reference.
  void record_outputs(Draft& draft) {
    if (std::ranges::none_of(draft.annotations, &Annotation::is_output) ||
        (&draft != &draft_ && !draft.problem.empty())) {
      return;
    }
    std::vector<BufferSpec>& arguments = draft.test_case.buffers;
    for (BufferSpec& argument : arguments) {
      // Poison must never be the right answer, as it would be where nothing is written.
      argument.input =
          argument.has_input() ? argument.input : uniform_for(argument.name, argument.type, 1, 100);
    }
    std::vector<Buffer> outputs = prober_.run(draft.test_case).buffers;
    for (std::size_t position = 0; position < outputs.size(); ++position) {
      if (draft.annotations[position].is_output()) {
        arguments[position].expected = std::move(outputs[position]);
      }
    }
  }

  /// Judges each set of inputs on each arch. What gets no verdict there is left out, but never what
  /// fails.
  void try_out() {
    on_step_("trying it on " + setting_.target.arch);
    const Verdict verdict = judge(name_of(made_.kind), draft_, setting_);
    if (!is_decided(verdict.status)) {
      draft_.problem = fmt::format("With {} its result is '{}': {}.", setting_.release(),
                                   name_of(verdict.status), verdict.reason);
    } else if (objection_.is_certain && verdict.status != Status::pass) {
      draft_.problem = fmt::format(
          "The kernel has undefined behaviour: {}. Mend it, or give inputs that avoid it, here or "
          "with --arg.",
          objection_.reason);
    } else if (objection_.is_certain) {
      draft_.notes.push_back(fmt::format(
          "The kernel has undefined behaviour with all inputs tried, so a failure may be its own: "
          "{}.",
          objection_.reason));
    }
    if (!draft_.problem.empty()) {
      made_.input_sets.clear();
      return;
    }
    try_input_sets(setting_);
    if (bare_.archs.empty() && bare_.source().language != Language::ptx) {
      try_newer_nvvm();
    }
  }

  void try_input_sets(const Setting& setting) {
    for (auto& [kind, name, draft] : made_.input_sets) {
      if (!draft.problem.empty()) {
        continue;
      }
      if (const Verdict verdict = judge(name, draft, setting); gives_no_verdict(verdict)) {
        draft.problem = fmt::format("on {} the result is '{}': {}", setting.target.arch,
                                    name_of(verdict.status), verdict.reason);
      }
    }
  }

  void try_newer_nvvm() {
    Setting newer = setting_;
    newer.target.arch = newer_nvvm_arch;
    on_step_("trying it on " + newer.target.arch);
    const std::optional<FirstFailure> earlier = made_.finding;
    const Verdict verdict = judge(name_of(made_.kind), draft_, newer);
    if (gives_no_verdict(verdict) ||
        (verdict.error && is_refused_unoptimised(executor_, bare_, newer))) {
      made_.finding = earlier;
      draft_.notes.push_back(note_against_newer_nvvm(verdict));
      return;
    }
    draft_.test_case.extra_archs = {setting_.target.arch, newer.target.arch};
    try_input_sets(newer);
  }

  static bool gives_no_verdict(const Verdict& verdict) {
    return verdict.status == Status::error || verdict.status == Status::inconclusive;
  }

  Verdict judge(std::string_view inputs, const Draft& draft, const Setting& setting) {
    Verdict verdict = executor_.judge(draft.test_case, setting);
    if (is_failure(verdict.status) && !made_.finding) {
      made_.finding = {std::string(inputs), setting.target.arch, verdict};
    }
    return verdict;
  }

  std::string without_folder(const std::string& text) const {
    return replaced(text, (bare_.source().path.parent_path() / "").string(), "");
  }

  Executor& executor_;
  const Setting& setting_;
  const Case& bare_;
  const StepListener& on_step_;
  Prober prober_;
  Scaffold made_;
  const Subject& subject_;
  Draft& draft_;
  /// Against the draft's own inputs.
  Objection objection_;
};

}  // namespace

Scaffold draft_manifest(Executor& executor, const Setting& setting, const Case& bare,
                        const OverrideFlags& flags, const StepListener& on_step) {
  on_step("building it");
  return Drafter(executor, setting, bare, flags, on_step).make();
}

}  // namespace kerndiff
