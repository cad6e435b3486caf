#include "harness/scaffold/prober.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>

#include "harness/case/inputs.hpp"
#include "harness/judge/distance.hpp"
#include "harness/model/ignored.hpp"
#include "harness/scaffold/declaration.hpp"
#include "harness/scaffold/kernels.hpp"
#include "harness/scaffold/ptx_excerpt.hpp"
#include "harness/scaffold/ptx_traps.hpp"
#include "harness/scaffold/struct_parts.hpp"
#include "harness/support/text.hpp"
#include "reference/host/host.hpp"
#include "reference/host/instrumented.hpp"
#include "reference/host/observe.hpp"

namespace kerndiff {
namespace {

/// A wrong guess can make a kernel loop for ever, so a trial gets this share of the time limit.
constexpr double trial_share = 1.0 / 6;

/// Whether a judge would call the two the same, padding apart.
bool are_alike(const std::vector<Slot>& slots, std::span<const Buffer> first,
               std::span<const Buffer> second) {
  if (first.size() != slots.size() || second.size() != slots.size()) {
    return false;
  }
  for (std::size_t position = 0; position < slots.size(); ++position) {
    const Slot& slot = slots[position];
    const Rule rule{.exact = exact_elements_of(slot)};
    const Buffer one = without_padding(slot, first[position]);
    const Buffer other = without_padding(slot, second[position]);
    for (std::size_t index = 0; index < one.size(); ++index) {
      if (one[index] != other[index] &&
          (rule.is_exact_at(index) || !same_value(one.type, one[index], other[index]))) {
        return false;
      }
    }
  }
  return true;
}

/// Gives each NaN the other sign and another payload. False if there is none.
bool change_nans(const Slot& slot, Buffer& buffer) {
  bool has_any = false;
  for_each_number(slot, buffer, [&](const Field& field, Bits bits) {
    has_any = has_any || is_nan(field.type, bits);
    return is_nan(field.type, bits) ? (bits ^ top_bit(field.type)) | 0x15 : bits;
  });
  return has_any;
}

/// Every seventh float becomes a NaN.
void scatter_nans(const Slot& slot, Buffer& buffer) {
  std::size_t seen = 0;
  for_each_number(slot, buffer, [&](const Field& field, Bits bits) {
    return is_float(field.type) && seen++ % 7 == 0 ? from_double(field.type, NAN) : bits;
  });
}

bool makes_promises(const Case& test_case) {
  static const RE2 promise(R"(__(builtin_)?assume\s*\(|__builtin_unreachable|llvm\.assume)",
                           RE2::Latin1);
  return RE2::PartialMatch(test_case.source().text, promise);
}

}  // namespace

Prober::Prober(Executor& executor, const Setting& setting, const Case& bare,
               const OverrideFlags& flags)
    : executor_(executor),
      setting_(setting),
      bare_(bare),
      code_(plainest_code(executor, bare, setting)),
      own_code_(executor.compile(bare, setting)),
      kernel_(kernel_in(code_)),
      trial_code_(for_trials(code_)),
      trial_setting_(setting),
      host_{{{kernel_.symbol}},
            setting.target.arch,
            {setting.limits.for_run(bare).seconds * trial_share}} {
  set_seconds(host_.limits.seconds);
  // Optimised code has the plainer data flow.
  if (own_code_.failure) {
    own_code_ = code_;
  }
  subject_.survey = survey_ptx(own_code_.ptx, kernel_in(own_code_));
  const std::string_view ir =
      bare.source().language == Language::nvvm_ir ? std::string_view(bare.source().text) : "";
  debug_info_ = read_debug_info(code_.ptx);
  const auto declared = slots_in_debug_info(debug_info_, kernel_);
  subject_.slots = completed(declared ? *declared : slots_in_code(kernel_, subject_.survey, ir),
                             kernel_, subject_.survey);
  subject_.overrides = read_overrides(flags, subject_.slots);
}

Execution Prober::cover(const Case& test_case) {
  return executor_.execute(test_case, trial_setting_, own_code_, make_inputs(test_case),
                           {.measures_coverage = true});
}

void Prober::build_on_host(const Case& test_case) {
  if (test_case.launches()) {
    host_.symbols = bind_symbols(test_case, code_).symbols;
  }
  const HostBuild build = test_case.source().language == Language::cuda
                              ? build_for_host(test_case, host_, FloatFolding::allowed)
                              : HostBuild{.failure = "the host can build only CUDA C++"};
  library_ = build.library;
  host_obstacle_ = build.failure;
  uses_volatile_ = build.uses_volatile;
}

Kernel Prober::kernel_in(const Compilation& code) const {
  const std::vector<Kernel> kernels = kernels_in(code.ptx);
  const auto found = std::ranges::find(kernels, choose_kernel(bare_.kernel, kernels, code).symbol,
                                       &Kernel::symbol);
  return found == kernels.end() ? Kernel{} : *found;
}

Compilation Prober::for_trials(Compilation code) const {
  if (bare_.program.uses_nvcc()) {
    code.ptx = excerpt_for(code.ptx, kernel_in(code).symbol);
  }
  return code;
}

Execution Prober::run(const Case& test_case, std::span<const Buffer> inputs,
                      const Emulation& emulation) {
  Execution execution =
      executor_.execute(test_case, trial_setting_, trial_code_, inputs, emulation);
  if (const std::optional<Failure>& failure = execution.failure) {
    timeouts_ += failure->kind == Failure::Kind::timeout ? 1 : 0;
    is_unsupported_ = failure->kind == Failure::Kind::unsupported || failure->stage == Stage::load;
  }
  return execution;
}

Execution Prober::run(const Case& test_case) {
  return run(test_case, make_inputs(test_case));
}

bool Prober::is_hopeless() const {
  return is_unsupported_ || timeouts_ >= 3;
}

HostResult Prober::on_host(const Case& test_case, std::span<const Buffer> inputs) const {
  return run_once(job_of(test_case, inputs, host_.symbols, library_), {seconds()});
}

std::string Prober::race_in(const Case& test_case) {
  const std::vector<Buffer> inputs = make_inputs(test_case);
  if (!watched_ && host_obstacle_.empty()) {
    watched_ = build_for_host(bare_, host_, FloatFolding::allowed, Instrument::accesses).library;
  }
  if (host_obstacle_.empty() && !watched_->empty()) {
    HostJob job = job_of(test_case, inputs, host_.symbols, *watched_);
    job.seeks_races = true;
    return run_once(job, host_.limits).race;
  }
  const bool is_steady =
      subject_.survey.has_atomics || run(test_case, inputs, {}).buffers ==
                                         run(test_case, inputs, {.reverses_blocks = true}).buffers;
  return is_steady ? "" : "a race: its results change with the order of blocks";
}

std::string Prober::host_trouble_in(const Case& test_case) {
  if (host_obstacle_.empty() && uses_volatile_) {
    host_obstacle_ = volatile_obstacle(test_case, make_inputs(test_case), host_);
  }
  if (!host_obstacle_.empty()) {
    return "";
  }
  const Expectation result =
      observe(test_case, job_of(test_case, make_inputs(test_case), host_.symbols, library_),
              setting_.limits.for_run(bare_));
  if (result.has_problem(ReferenceProblem::Kind::no_host_build)) {
    host_obstacle_ = result.problem->detail;
    return "";
  }
  return result.problem ? result.problem->with_advice() : result.fault_message;
}

bool Prober::is_slow_on_host(const Case& test_case, double limit_seconds) {
  build_on_host(test_case);
  if (!host_obstacle_.empty()) {
    return false;
  }
  const std::optional<ReferenceProblem> problem =
      run_once(job_of(test_case, make_inputs(test_case), host_.symbols, library_), {limit_seconds})
          .problem;
  return problem && problem->kind == ReferenceProblem::Kind::timeout;
}

std::optional<std::string> Prober::ask_sanitizers(const Case& test_case) {
  if (!host_obstacle_.empty()) {
    return std::nullopt;
  }
  const std::vector<Buffer> inputs = make_inputs(test_case);
  const InstrumentedRun checked =
      run_instrumented(test_case, inputs, host_, Instrument::address, true);
  if (!checked.objection.empty()) {
    return checked.objection;
  }
  if (!checked.obstacle.empty()) {
    return std::nullopt;
  }
  // Only clang has a sanitizer for these, but they seldom come out the same in two builds.
  return are_alike(subject_.slots, checked.result.buffers, on_host(test_case, inputs).buffers)
             ? ""
             : "its result changes when the host build is optimised, as it does if it uses an "
               "uninitialised variable";
}

Objection Prober::undefined_behaviour_in(const Case& test_case, bool suspects_overflow) {
  using enum UndefinedOperation;
  if (bare_.source().language == Language::ptx) {
    return {};
  }
  const std::optional<std::string> objection = ask_sanitizers(test_case);
  if (objection && !objection->empty()) {
    return {*objection, true};
  }
  if (!objection && makes_promises(test_case)) {
    return {"it makes promises to the compiler that only the host build could check"};
  }
  std::vector operations{lowest_absolute};
  if (!objection) {
    operations.push_back(out_of_range);
  }
  if (!objection && suspects_overflow) {
    operations.push_back(overflow);
  }
  Compilation watchful = trial_code_;
  watchful.ptx = with_traps(trial_code_.ptx, operations);
  if (watchful.ptx == trial_code_.ptx ||
      !executor_.execute(test_case, trial_setting_, watchful, make_inputs(test_case), {}).failure) {
    return {};
  }
  return {objection ? "it takes the absolute value of the lowest integer"
                    : "an integer may overflow, or a shift or a cast be out of range"};
}

bool Prober::shows_own_nans(const Case& test_case) {
  if (!host_obstacle_.empty()) {
    return false;
  }
  // The host passes an input's NaN on through arithmetic, so those stand in for the ones it makes.
  const std::vector<Buffer> inputs = make_inputs(test_case);
  std::vector<Buffer> with_nans = inputs;
  std::vector<Buffer> with_others = inputs;
  bool has_floats = false;
  for (std::size_t position = 0; position < inputs.size(); ++position) {
    const Slot& slot = subject_.slots[position];
    if (slot.is_buffer && test_case.buffers[position].has_input()) {
      scatter_nans(slot, with_nans[position]);
      with_others[position] = with_nans[position];
      has_floats = change_nans(slot, with_others[position]) || has_floats;
    }
  }
  if (!has_floats) {
    return false;
  }
  const HostResult first = on_host(test_case, with_nans);
  if (first.completed() &&
      are_alike(subject_.slots, first.buffers, on_host(test_case, with_others).buffers)) {
    return false;
  }
  // A kernel may look at the bits of NaNs that it only loads, as a radix sort does.
  return !are_alike(subject_.slots, on_host(test_case, inputs).buffers,
                    run(test_case, inputs, {}).buffers);
}

void Prober::evaluate_ptx(const Case& test_case, const Setting& setting, Evaluations& found) {
  Compilation code = executor_.compile(test_case, setting, Build::uncontracted);
  code = code.failure ? trial_code_ : for_trials(std::move(code));
  // A build without contraction writes `.rn` on all that the case's own build would leave fusable.
  const bool allows_contraction =
      test_case.source().language != Language::ptx && !forbids_contraction(test_case);
  Setting trial = setting;
  trial.limits.run_seconds = host_.limits.seconds;
  const std::vector<Buffer> inputs = make_inputs(test_case);
  const auto run_code = [&](Emulation emulation) {
    emulation.ignores_rn = allows_contraction;
    return executor_.execute(test_case, trial, code, inputs, emulation);
  };
  const Reordering reordering = host_obstacle_.empty()        ? Reordering::none
                                : subject_.survey.has_atomics ? Reordering::threads
                                                              : Reordering::blocks;
  evaluate_on_emulator(run_code, reordering, found);
}

Evaluations Prober::evaluate(const Case& test_case) {
  Evaluations found;
  if (host_obstacle_.empty()) {
    evaluate_on_host(test_case, host_, library_, found);
  }
  // The host build rounds each product of 16-bit floats, which a GPU need not.
  if (!host_obstacle_.empty() || found.needs_emulator || subject_.survey.multiplies_halves) {
    evaluate_ptx(test_case, setting_, found);
  }
  // Older archs have no product of two bf16 that could be fused.
  if (subject_.survey.multiplies_halves && bare_.archs.empty() &&
      bare_.source().language != Language::ptx) {
    Setting newer = setting_;
    newer.target.arch = "sm_90";
    evaluate_ptx(test_case, newer, found);
  }
  return found;
}

std::string trouble_in(const Execution& execution) {
  if (execution.failure) {
    return execution.failure->message;
  }
  return execution.hazard.empty() ? execution.unspecified : execution.hazard;
}

}  // namespace kerndiff
