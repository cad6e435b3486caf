#include "harness/triage/reduce/start.hpp"

#include <chrono>

#include "harness/case/source.hpp"
#include "harness/execute/failing_step.hpp"
#include "harness/judge/fault.hpp"
#include "harness/model/steps.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"
#include "harness/triage/blame/inline_ptx.hpp"
#include "harness/triage/reduce/essence.hpp"
#include "harness/triage/reduce/headers.hpp"
#include "harness/triage/reduce/interestingness.hpp"
#include "harness/triage/reduce/kept_cost.hpp"

namespace kerndiff {
namespace {

using enum Check::Finding;

/// A candidate may take this many times as long as the original, and these seconds in any case.
constexpr double slack = 10;
constexpr double least_seconds_to_compile = 10;
constexpr double least_seconds_to_run = 1;

double seconds_for(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

bool needs_reference(const Suspect& suspect) {
  return suspect.test_case.launches() && !suspect.test_case.expect &&
         !fails_to_compile(suspect.verdict);
}

/// Occupancy needs no launch, but it needs the launch's shape.
bool is_about_launch(Measure measure) {
  return traits_of(measure).needs_launch || measure == Measure::resident_warps;
}

/// Returns the checks, if the kernel gets as far as to run.
std::vector<Check> refuse_unless_failing(Executor& executor, const Suspect& suspect,
                                         const Alternatives& alternatives) {
  const Verdict& verdict = suspect.verdict;
  const std::string& name = suspect.test_case.name;
  if (!is_failure(verdict.status)) {
    throw Error("{} does not fail on {}, so there is nothing to reduce: its status is {}{}{}", name,
                suspect.setting.label(), name_of(verdict.status),
                verdict.reason.empty() ? "" : "; ", verdict.reason);
  }
  if (const std::optional<Check> objection = check_inline_ptx(executor, suspect)) {
    throw Error("{} is not reduced, as {}", name,
                Blame{objection->side, objection->detail}.summary());
  }
  if (!needs_reference(suspect)) {
    return {};
  }
  std::vector<Check> checks = examine(executor, suspect.test_case, suspect.setting,
                                      alternatives.emulator, Thoroughness::full);
  if (const Check* objection = first_objection(checks)) {
    throw Error("{} is not reduced, as {}", name,
                Blame{objection->side, objection->detail}.summary());
  }
  if (verdict.status == Status::timeout && hangs_on_host(checks)) {
    throw Error("{} is not reduced, as it may be an endless loop: {}", name, checks[0].detail);
  }
  return checks;
}

void choose_control(Executor& executor, const Suspect& suspect, const Alternatives& alternatives,
                    ReductionStart& start) {
  const Setting emulated = suspect.setting.emulated(alternatives.emulator);
  if (!suspect.setting.driver.is_plain_emulator() && !fails_to_compile(suspect.verdict) &&
      executor.judge(suspect.test_case, emulated).status == Status::pass) {
    start.control = emulated;
    start.control_name = "the emulator";
    return;
  }
  std::vector<Attempt> attempts = try_releases(executor, suspect, alternatives.releases);
  if (first_avoiding(attempts) == nullptr) {
    attempts = try_settings(executor, suspect);
  }
  if (const Attempt* passing = first_avoiding(attempts)) {
    start.control = passing->setting;
    start.control_name = fmt::format("{} {}", name_of(passing->kind), passing->change);
    start.is_control_optimised = passing->kind != Attempt::Kind::option;
  }
}

/// The case that the suspect is to have next, if that keeps the failure or the rise in cost.
bool change_to(Executor& executor, ReductionStart& start, Case changed) {
  Suspect& suspect = start.suspect;
  Verdict verdict = executor.judge(changed, suspect.setting);
  if (start.cost ? !keeps_rise(*start.cost, compare_cost(executor, changed, start.cost->measure,
                                                         *start.control, suspect.setting))
                 : !is_kept_after_edit(fault_of(suspect.verdict), fault_of(verdict))) {
    return false;
  }
  suspect.test_case = std::move(changed);
  suspect.verdict = std::move(verdict);
  return true;
}

Case only_compiled(Case test_case) {
  test_case.kernel = std::string(kernel_of(test_case, 0));
  test_case.steps.clear();
  test_case.limits = {};
  test_case.buffers.clear();
  test_case.contexts = 0;
  test_case.reference_toolkit.clear();
  test_case.recorded_on.clear();
  test_case.prints.reset();
  test_case.may_print_anything = false;
  if (test_case.expect && test_case.expect->error_class >= ErrorClass::load) {
    test_case.expect.reset();
  }
  return test_case;
}

/// The host cannot build NVVM IR. An edit that brings in undefined behaviour is unlikely to leave
/// both the right and the wrong value as they were, and to pass another optimiser too.
bool settle_on_unoptimised(Executor& executor, ReductionStart& start) {
  Suspect& suspect = start.suspect;
  if (suspect.test_case.source().language != Language::nvvm_ir || !start.control ||
      !start.is_control_optimised || fault_of(suspect.verdict).wrong_outputs.empty()) {
    return false;
  }
  Case unstated = with_host_as_reference(suspect.test_case);
  Verdict verdict = executor.judge(unstated, suspect.setting);
  if (verdict.reference != Reference::unoptimised ||
      !shares_wrong_values(suspect.verdict, verdict) ||
      executor.judge(unstated, *start.control).status != Status::pass) {
    return false;
  }
  suspect.test_case = std::move(unstated);
  suspect.verdict = std::move(verdict);
  start.keeps_values = true;
  start.notes.emplace_back(
      "no sanitizer can check NVVM IR, so each edit had to keep a wrong element with the same "
      "wrong value, and the same right one from the unoptimised build");
  return true;
}

/// Stated values describe only the kernel that they were stated for, so the host build takes over.
void settle_reference(Executor& executor, const std::vector<Check>& checks, ReductionStart& start) {
  if (settle_on_unoptimised(executor, start)) {
    return;
  }
  const Case& test_case = start.suspect.test_case;
  const bool states =
      !needs_host_build(test_case) || test_case.prints || !test_case.reference_toolkit.empty();
  std::string obstacle = checks[0].finding == clear ? "" : checks[0].detail;
  if (obstacle.empty() && states &&
      !change_to(executor, start, with_host_as_reference(test_case))) {
    obstacle =
        fmt::format("the failure shows only against the {}, and not against the host build",
                    test_case.reference_toolkit.empty() ? "stated values" : "reference toolkit");
  }
  if (!obstacle.empty()) {
    start.may_edit = false;
    start.notes.push_back(
        "the source, launch and inputs stay as they are, since nothing can say what a smaller "
        "kernel should do: " +
        obstacle);
    return;
  }
  for (const Check& check : checks) {
    if (check.finding == not_done) {
      start.notes.push_back(fmt::format("not checked: {}; {}", check.name, check.detail));
    }
  }
}

/// The reduced manifest must show the failure by itself, so it takes the option set over.
void settle_options(ReductionStart& start) {
  Suspect& suspect = start.suspect;
  const Case& test_case = suspect.test_case;
  if (needs_reference(suspect) && !test_case.reference_toolkit.empty() &&
      !added_options(test_case, suspect.setting.option_set).empty()) {
    throw Error(
        "{} is not reduced, as a manifest cannot keep an option set from its reference toolkit",
        test_case.name);
  }
  suspect.test_case = suspect.whole_case();
  suspect.setting.option_set = {};
  if (start.control) {
    start.control->option_set = {.options = added_options(test_case, start.control->option_set)};
  }
}

void settle_place(Executor& executor, const Path& manifest, ReductionStart& start) {
  Suspect& suspect = start.suspect;
  Case moved = moved_to(suspect.test_case, manifest);
  moved.description =
      "Reduced from " + moved.name + (moved.description.empty() ? "" : ": ") + moved.description;
  moved.archs = {suspect.setting.target.arch};
  moved.routes = {suspect.setting.target.route};
  if (start.cost ? !is_about_launch(start.cost->measure) : fails_to_compile(suspect.verdict)) {
    moved = only_compiled(std::move(moved));
  }
  if (change_to(executor, start, with_headers_inlined(moved))) {
    return;
  }
  if (!change_to(executor, start, std::move(moved))) {
    std::filesystem::remove(manifest.parent_path());
    throw Error("{} is not reduced, as a copy of it lacks the failure; that may come and go",
                suspect.test_case.name);
  }
  start.notes.emplace_back("its headers could not be inlined, so the case refers to their folders");
}

void settle_limits(Executor& executor, ReductionStart& start) {
  Suspect& suspect = start.suspect;
  StageLimits& limits = suspect.setting.limits;
  const double own = limits.for_compile(suspect.test_case).seconds;
  const bool hangs = suspect.verdict.status == Status::timeout;
  // What is left of a hang only just outlasts the search's limit, and must not be a close call.
  if (hangs || own != default_timeout_seconds) {
    start.stored_timeout_seconds = hangs ? own / 2 : own;
  }
  if (hangs) {
    return;
  }
  executor.forget_code(suspect.test_case, suspect.setting);
  const double compile = seconds_for([&] { executor.compile(suspect.test_case, suspect.setting); });
  const double run = seconds_for([&] { executor.judge(suspect.test_case, suspect.setting); });
  limits.compile_seconds = std::min(own, std::max(least_seconds_to_compile, slack * compile));
  limits.run_seconds = std::min(own, std::max(least_seconds_to_run, slack * run));
  if (start.control) {
    start.control->limits = limits;
  }
}

/// Later steps may carry the wrong values into other buffers, which would make them seem needed.
Suspect up_to_failing_step(Executor& executor, const Suspect& whole) {
  const std::size_t count = whole.test_case.steps.size();
  if (whole.verdict.step.value_or(count) >= count || whole.test_case.expect) {
    return whole;
  }
  Suspect head = whole;
  head.test_case = checked_after(whole.test_case, *whole.verdict.step - 1);
  head.verdict = executor.judge(head.test_case, head.setting);
  return head.verdict.status == whole.verdict.status ? head : whole;
}

/// Each of these two returns the checks of a kernel that is to be run.
std::vector<Check> start_from_failure(Executor& executor, const Alternatives& alternatives,
                                      ReductionStart& start) {
  const Suspect suspect = start.suspect = up_to_failing_step(executor, start.suspect);
  std::vector<Check> checks = refuse_unless_failing(executor, suspect, alternatives);
  choose_control(executor, suspect, alternatives, start);
  const bool is_refusal = suspect.verdict.status == Status::fail;
  if (!start.control && suspect.test_case.expect && is_refusal) {
    throw Error(
        "{} is not reduced: no release or setting that was tried gives the error that it expects, "
        "and without one any kernel would do",
        suspect.test_case.name);
  }
  if (!start.control) {
    start.notes.emplace_back(
        "no release or setting that was tried passes, so the reduced case may have another failure "
        "of the same kind, or a mistake of its own");
  }
  return checks;
}

std::vector<Check> start_from_cost(Executor& executor, const Alternatives& alternatives,
                                   Measure measure, ReductionStart& start) {
  const Suspect& suspect = start.suspect;
  CheaperRelease cheaper = find_cheaper_release(executor, suspect, measure, alternatives.releases);
  start.control_name = "release " + cheaper.setting.release();
  start.control = std::move(cheaper.setting);
  start.cost = cheaper.cost;
  return is_about_launch(measure) && needs_reference(suspect)
             ? examine(executor, suspect.test_case, suspect.setting, alternatives.emulator,
                       Thoroughness::full)
             : std::vector<Check>{};
}

}  // namespace

ReductionStart prepare_start(Executor& executor, const Suspect& whole,
                             const Alternatives& alternatives, const Path& manifest,
                             std::optional<Measure> measure) {
  ReductionStart start{whole};
  const std::vector<Check> checks = measure
                                        ? start_from_cost(executor, alternatives, *measure, start)
                                        : start_from_failure(executor, alternatives, start);
  if (!checks.empty()) {
    settle_reference(executor, checks, start);
  }
  settle_options(start);
  std::filesystem::create_directories(manifest.parent_path());
  settle_place(executor, manifest, start);
  settle_limits(executor, start);
  start.needs_balance =
      std::ranges::all_of(start.suspect.test_case.program.sources, is_balanced, &Source::text);
  return start;
}

}  // namespace kerndiff
