#include "harness/triage/reduce/interestingness.hpp"

#include "harness/judge/fault.hpp"
#include "harness/triage/blame/lint.hpp"
#include "harness/triage/reduce/kept_cost.hpp"
#include "harness/triage/workaround.hpp"

namespace kerndiff {
namespace {

using enum Check::Finding;

/// A hang is none if the control is nearly as slow.
constexpr double share_of_limit_for_control = 0.25;

CandidateResult unless(bool holds, CandidateResult rejection) {
  return holds ? CandidateResult::accepted : rejection;
}

std::set<std::string> errors_in(const Verdict& verdict) {
  std::set<std::string> messages;
  for (const Diagnostic& diagnostic : verdict.diagnostics) {
    if (diagnostic.severity == Severity::error) {
      messages.insert(diagnostic.message);
    }
  }
  return messages;
}

std::optional<ErrorClass> class_of(const std::optional<Failure>& failure) {
  return failure ? std::optional(failure->error_class) : std::nullopt;
}

std::set<std::pair<Bits, Bits>> wrong_values_in(const Verdict& verdict) {
  std::set<std::pair<Bits, Bits>> values;
  for (const Output& output : verdict.outputs) {
    for (const Element& element : output.first_mismatches) {
      values.emplace(element.got, element.want);
    }
  }
  return values;
}

}  // namespace

bool shares_wrong_values(const Verdict& one, const Verdict& other) {
  const auto known = wrong_values_in(one);
  return std::ranges::any_of(wrong_values_in(other),
                             [&](const auto& values) { return known.contains(values); });
}

InterestingnessTest::InterestingnessTest(Executor& executor, Suspect original,
                                         std::optional<Setting> control, Driver emulator,
                                         bool keeps_values, std::optional<CostChange> cost)
    : executor_(executor),
      original_(std::move(original)),
      control_(std::move(control)),
      emulator_(std::move(emulator)),
      keeps_values_(keeps_values),
      cost_(cost) {
  const Case& test_case = original_.test_case;
  const bool hangs = original_.verdict.status == Status::timeout;
  const bool runs =
      test_case.launches() && !fails_to_compile(original_.verdict) && !test_case.expect;
  if (runs) {
    checks_ = examine(executor_, test_case, original_.setting, emulator_, Thoroughness::quick);
  } else {
    const std::string& arch = original_.setting.target.arch;
    suits_host_ = !control_ && check_on_host(test_case, arch).finding == clear;
    signs_ = signs_of_undefined_behaviour(test_case, arch);
  }
  if (control_ && hangs) {
    StageLimits& limits = control_->limits;
    if (fails_to_compile(original_.verdict)) {
      limits.compile_seconds = limits.for_compile(test_case).seconds * share_of_limit_for_control;
    } else {
      limits.run_seconds = limits.for_run(test_case).seconds * share_of_limit_for_control;
    }
  }
  const Filter soundness =
      runs ? &InterestingnessTest::pass_examination : &InterestingnessTest::pass_lint;
  if (!fails_to_compile(original_.verdict)) {
    steps_.push_back(&InterestingnessTest::compile);
  }
  if (cost_) {
    steps_.insert(steps_.end(), {&InterestingnessTest::show_cost, soundness});
    return;
  }
  if (runs && !hangs && test_case.contexts == 0) {
    steps_.push_back(&InterestingnessTest::run_without_reference);
  }
  // To see a hang takes its whole limit, so that comes last.
  if (hangs) {
    steps_.insert(steps_.end(), {&InterestingnessTest::pass_control, soundness,
                                 &InterestingnessTest::show_failure});
  } else {
    steps_.insert(steps_.end(), {&InterestingnessTest::show_failure,
                                 &InterestingnessTest::pass_control, soundness});
  }
}

CandidateResult InterestingnessTest::judge(const Case& candidate,
                                           const std::function<bool()>& is_wanted) const {
  for (const Filter step : steps_) {
    const CandidateResult result =
        is_wanted() ? (this->*step)(candidate) : CandidateResult::abandoned;
    if (result != CandidateResult::accepted) {
      return result;
    }
  }
  return CandidateResult::accepted;
}

CandidateResult InterestingnessTest::compile(const Case& candidate) const {
  const bool fits = candidate.launches()
                        ? executor_.host_settings(candidate, original_.setting).has_value()
                        : !executor_.compile(candidate, original_.setting).failure;
  return unless(fits, CandidateResult::malformed);
}

/// The host build costs more than two compiles and launches, and most candidates can do without.
CandidateResult InterestingnessTest::run_without_reference(const Case& candidate) const {
  const std::optional<Execution> own = executor_.execute(candidate, original_.setting);
  if (!own || class_of(own->failure) != class_of(original_.verdict.error)) {
    return CandidateResult::failure_gone;
  }
  const std::optional<Execution> other =
      control_ ? executor_.execute(candidate, *control_) : std::nullopt;
  const bool is_alike = other && !own->failure && !other->failure &&
                        own->buffers == other->buffers &&
                        own->printout.line_digest == other->printout.line_digest;
  return unless(!is_alike, CandidateResult::failure_gone);
}

CandidateResult InterestingnessTest::show_failure(const Case& candidate) const {
  const Verdict& before = original_.verdict;
  const Verdict verdict = executor_.judge(candidate, original_.setting);
  // The first error may stay while the rest of the source falls apart.
  if (is_kept_after_edit(fault_of(before), fault_of(verdict)) &&
      (!keeps_values_ || shares_wrong_values(before, verdict)) &&
      (verdict.status != Status::fail || errors_in(verdict).size() <= errors_in(before).size())) {
    return CandidateResult::accepted;
  }
  return fails_to_compile(verdict) && verdict.status == Status::fail
             ? CandidateResult::malformed
             : CandidateResult::failure_gone;
}

CandidateResult InterestingnessTest::show_cost(const Case& candidate) const {
  return unless(keeps_rise(*cost_, compare_cost(executor_, candidate, cost_->measure, *control_,
                                                original_.setting)),
                CandidateResult::failure_gone);
}

CandidateResult InterestingnessTest::pass_control(const Case& candidate) const {
  if (!control_) {
    return CandidateResult::accepted;
  }
  const Verdict verdict = executor_.judge(candidate, *control_);
  return unless(is_free_of(original_.verdict, verdict), CandidateResult::control_fails);
}

CandidateResult InterestingnessTest::pass_lint(const Case& candidate) const {
  const std::string& arch = original_.setting.target.arch;
  if (suits_host_ && check_on_host(candidate, arch).finding != clear) {
    return CandidateResult::unsound;
  }
  const auto signs = signs_ ? signs_of_undefined_behaviour(candidate, arch) : std::nullopt;
  return unless(!signs_ || (signs && std::ranges::includes(*signs_, *signs)),
                CandidateResult::unsound);
}

CandidateResult InterestingnessTest::pass_examination(const Case& candidate) const {
  const std::vector<Check> checks =
      examine(executor_, candidate, original_.setting, emulator_, Thoroughness::quick);
  const auto is_as_good = [](const Check& before, const Check& now) {
    return now.finding == clear || now.finding == before.finding;
  };
  return unless(std::ranges::equal(checks_, checks, is_as_good), CandidateResult::unsound);
}

}  // namespace kerndiff
