#include "harness/execute/pipeline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/case/source.hpp"
#include "harness/execute/trial_run.hpp"
#include "harness/jit/diagnostics.hpp"
#include "harness/jit/options.hpp"
#include "harness/jit/signature.hpp"
#include "harness/support/text.hpp"
#include "reference/host/instrumented.hpp"

namespace kerndiff {
namespace {

/// A multiple of 256, so that buffers keep the alignment that the driver gives them.
constexpr std::size_t gpu_guard_bytes = 4096;

/// Line tables hold absolute paths, but a result should read the same wherever its case lies.
Execution without_folder(Execution execution, const Case& test_case) {
  const std::string folder = test_case.source().path.parent_path() / "";
  execution.hazard = replaced(execution.hazard, folder, "");
  if (execution.failure) {
    execution.failure->message = replaced(execution.failure->message, folder, "");
    for (std::string& message : execution.failure->further_messages) {
      message = replaced(message, folder, "");
    }
  }
  return execution;
}

/// Calls `trial` for each context in turn, with a process that runs nothing else, until one does
/// not pass.
Verdict in_contexts(DevicePool& devices, unsigned count,
                    const std::function<Verdict(Device&)>& trial) {
  Verdict verdict;
  devices.use([&](Device& device) {
    device.stop();
    for (unsigned context = 1; context <= count; ++context) {
      verdict = trial(device);
      if (needs_a_look(verdict.status)) {
        verdict.context = context;
        verdict.reason += fmt::format("; in context {} of {}", context, count);
      }
      if (verdict.status != Status::pass) {
        break;
      }
    }
    device.stop();
    return Execution{};
  });
  return verdict;
}

bool expects(const Case& test_case, ErrorClass error_class) {
  return test_case.expect && test_case.expect->error_class == error_class;
}

}  // namespace

KernelLaunch launch_of(const Case& test_case, std::span<const Buffer> inputs,
                       const Driver& driver) {
  KernelLaunch launch{.shape = test_case.steps[0].launch,
                      .guard_bytes = driver.device.is_emulator ? 0 : gpu_guard_bytes};
  for (std::size_t position = 0; position < inputs.size(); ++position) {
    const BufferSpec& argument = test_case.buffers[position];
    launch.arguments.push_back({argument.name, argument.by_value, inputs[position]});
  }
  return launch;
}

void add_diagnostics(Verdict& verdict, const Compilation& code) {
  const std::optional<Failure>& error = verdict.error;
  if (error && error->stage == Stage::load && error->cause) {
    const std::string log = error->message + '\n' + join(error->further_messages, "\n");
    verdict.diagnostics = read_log(log, Stage::load, Tool::driver, true);
  }
  std::ranges::copy(code.diagnostics, std::back_inserter(verdict.diagnostics));
}

Pipeline::Pipeline(const Matrix& matrix, const Job& job, const Supplier& supplier,
                   ReferenceCache& references)
    : case_(matrix.cases[job.test_case]),
      job_(job),
      toolkit_(matrix.toolkits.at(job.toolkit).version),
      supplier_(supplier),
      references_(references),
      limits_{matrix.seconds_for(case_)},
      is_own_reference_(!case_.reference_toolkit.empty() && case_.option_set_size == 0 &&
                        case_.reference_toolkit == matrix.toolkits.at(job.toolkit).version.text()),
      saves_buffers_(matrix.saves_buffers),
      compilation_(supplier.compile(job, Build::own).value()) {}

const Compilation* Pipeline::code_of(Build build) {
  if (build == Build::own || uses_only(case_, Language::ptx)) {
    return &compilation_;
  }
  if (!is_worth_building(build, case_, compilation_)) {
    return nullptr;
  }
  if (!other_builds_.contains(build)) {
    other_builds_[build] = supplier_.compile(job_, build);
  }
  const std::optional<Compilation>& code = other_builds_[build];
  return code && !code->failure ? &*code : nullptr;
}

bool Pipeline::reaches_launch() const {
  return case_.launches() && !expects(case_, ErrorClass::compile) &&
         !expects(case_, ErrorClass::link) && !expects(case_, ErrorClass::load);
}

bool Pipeline::has_unchecked_ptx() const {
  return job_.target.route == Route::ptx && uses(case_, Language::ptx);
}

bool Pipeline::reaches_device() const {
  return reaches_launch() || expects(case_, ErrorClass::load) || has_unchecked_ptx();
}

bool Pipeline::is_worth_assembling() const {
  return job_.target.route == Route::ptx && !expects(case_, ErrorClass::compile) &&
         !expects(case_, ErrorClass::link);
}

bool Pipeline::needs_fallback(const Prepared& on_host) const {
  // Only the host build can list the terms of an atomic sum.
  const auto is_sum = [](const BufferSpec& one) {
    return one.tolerance.kind == Tolerance::Kind::sum;
  };
  return on_host.expectation.is_beyond_host && !case_.expect && !uses_only(case_, Language::ptx) &&
         std::ranges::none_of(case_.buffers, is_sum);
}

const Compilation* Pipeline::code_for_fallback() {
  return is_unoptimised(case_) ? nullptr : code_of(Build::debug);
}

Verdict Pipeline::run_on(DevicePool& devices) {
  fallback_release_.clear();
  Verdict verdict = judge_on(devices);
  verdict.is_launch_skipped =
      verdict.status == Status::skip && reaches_launch() && !is_own_reference_;
  add_diagnostics(verdict, compilation_);
  return verdict;
}

std::optional<Verdict> Pipeline::judge_assembly(DevicePool& devices) {
  if (!assembly_) {
    assembly_ = supplier_.assemble(job_, compilation_.ptx);
    compilation_.log += assembly_->log;
  }
  if (!assembly_->failure) {
    return std::nullopt;
  }
  // The emulator's own refusal is the same on every release, and comes at a driver's stage.
  const auto load = [&](Device& device) { return device.load(compilation_.ptx, limits_); };
  const std::optional<Failure> refusal =
      reaches_device() ? devices.use(load).failure : std::nullopt;
  if (refusal && refusal->kind == Failure::Kind::reported) {
    return judge_failure(case_, with_driver_log_read(*refusal));
  }
  Failure failure = *assembly_->failure;
  if (failure.kind == Failure::Kind::reported && expects(case_, ErrorClass::load)) {
    failure.error_class = ErrorClass::load;
  }
  Verdict verdict = judge_failure(case_, failure);
  add_diagnostics(verdict, *assembly_);
  return verdict;
}

Verdict Pipeline::judge_on(DevicePool& devices) {
  if (compilation_.failure) {
    return judge_failure(case_, *compilation_.failure);
  }
  if (is_worth_assembling() && (devices.driver().device.is_emulator || !reaches_device())) {
    if (std::optional<Verdict> refused = judge_assembly(devices)) {
      return std::move(*refused);
    }
  }
  if (!reaches_device()) {
    return judge_compiled(case_);
  }
  Verdict verdict = load_and_launch(devices);
  if (verdict.status == Status::skip && !has_unchecked_ptx() && !is_own_reference_) {
    verdict.verified = Verified::compile;
  }
  return verdict;
}

Verdict Pipeline::load_and_launch(DevicePool& devices) {
  const bool is_ptx = has_unchecked_ptx();
  if (const auto refusal = refusal_of(is_ptx ? target_of(compilation_.ptx) : job_.target.arch,
                                      job_.target.route, toolkit_, devices.driver().device)) {
    return judge_failure(case_, *refusal);
  }
  // PTX that does not load has no signature to check.
  if (!reaches_launch() || is_ptx) {
    const std::string& image = compilation_.image_for(devices.driver().device.is_emulator);
    const auto load = [&](Device& device) { return device.load(image, limits_); };
    if (const auto failure = devices.use(load).failure) {
      return judge_failure(case_, with_driver_log_read(*failure));
    }
  }
  return reaches_launch() ? launch(devices) : judge_compiled(case_);
}

Verdict Pipeline::launch(DevicePool& devices) {
  const KernelChoice kernel =
      choose_kernel(case_, kernels_in(compilation_.ptx), compilation_.entry);
  if (!kernel.problem.empty()) {
    return {Status::error, kernel.problem, Verified::compile};
  }
  const bool has_toolkit = !case_.reference_toolkit.empty();
  const Prepared& prepared = has_toolkit ? toolkit_reference().on(devices, Build::own)
                                         : references_.get(supplier_, case_, job_, kernel.symbol);
  if (prepared.obstacle) {
    return *prepared.obstacle;
  }
  if (is_own_reference_) {
    return {Status::skip, std::string(own_reference_reason)};
  }
  std::optional<FallbackReference> fallback;
  Reference reference = reference_of(case_);
  std::string note = has_toolkit ? "the reference is toolkit " + case_.reference_toolkit : "";
  if (needs_fallback(prepared)) {
    fallback = toolkit_reference().in_place_of_host(devices, code_for_fallback(), prepared);
    fallback_release_ = fallback->release;
    reference = fallback_release_.empty() ? Reference::unoptimised : Reference::toolkit;
    note = fmt::format("the reference is the unoptimised build{}{}, as {}",
                       fallback_release_.empty() ? "" : " of toolkit ", fallback_release_,
                       without_advice(prepared.expectation.problem));
  }
  const Prepared& used = fallback ? fallback->prepared : prepared;
  Verdict verdict = launch_against(devices, kernel.symbol, used);
  if (verdict.verified == Verified::run && !case_.expect && used.expectation.problem.empty()) {
    verdict.reference = reference;
    verdict.reason += (verdict.reason.empty() || note.empty() ? "" : "; ") + note;
  }
  return verdict;
}

Verdict Pipeline::launch_against(DevicePool& devices, const std::string& symbol,
                                 const Prepared& prepared) {
  const UncontractedReference unfused = [&]() -> const Expectation* {
    const Prepared& other = case_.reference_toolkit.empty()
                                ? prepared
                                : toolkit_reference().on(devices, Build::uncontracted);
    return other.obstacle ? nullptr : &other.expectation;
  };
  const KernelLaunch request = launch_of(case_, prepared.inputs, devices.driver());
  const bool is_emulator = devices.driver().device.is_emulator;
  const Trial trial{case_, prepared.inputs, prepared.expectation};
  const auto code_for = [&](const CodeVariant& variant,
                            const Emulation& emulation) -> std::optional<ModuleLoad> {
    const Compilation* code = code_of(variant.build);
    if (code == nullptr) {
      return std::nullopt;
    }
    return ModuleLoad{variant.rewrite ? variant.rewrite(code->ptx) : code->image_for(is_emulator),
                      symbol, emulation};
  };
  bool is_judged_launch = true;
  const auto run = [&](Device& device, const ModuleLoad& code) {
    Execution execution = without_folder(device.run(code, request, limits_), case_);
    if (execution.failure) {
      execution.failure = with_driver_log_read(*execution.failure);
    }
    if (saves_buffers_ && std::exchange(is_judged_launch, false)) {
      buffers_ = save_buffers(trial, execution.buffers);
    }
    return execution;
  };
  if (case_.contexts == 0) {
    const auto execute = [&](const CodeVariant& variant,
                             const Emulation& emulation) -> std::optional<Execution> {
      const std::optional<ModuleLoad> code = code_for(variant, emulation);
      return code ? std::optional(devices.use([&](Device& device) { return run(device, *code); }))
                  : std::nullopt;
    };
    return run_trial(trial, execute, is_emulator, unfused);
  }
  // Later, the contexts hold the device that this would wait for.
  unfused();
  return in_contexts(devices, case_.contexts, [&](Device& device) {
    // The launches that explain a result stay in the context that gave it.
    bool is_first = true;
    is_judged_launch = true;
    const auto execute = [&](const CodeVariant& variant,
                             const Emulation& emulation) -> std::optional<Execution> {
      std::optional<ModuleLoad> code = code_for(variant, emulation);
      if (!code) {
        return std::nullopt;
      }
      code->in_new_context = std::exchange(is_first, false);
      return run(device, *code);
    };
    return run_trial(trial, execute, is_emulator, unfused);
  });
}

void Pipeline::rehearse() {
  if (!compilation_.failure && is_worth_assembling()) {
    supplier_.assemble(job_, compilation_.ptx);
  }
  if (compilation_.failure || !reaches_launch()) {
    return;
  }
  const KernelChoice kernel =
      choose_kernel(case_, kernels_in(compilation_.ptx), compilation_.entry);
  if (kernel.problem.empty()) {
    if (case_.reference_toolkit.empty()) {
      if (needs_fallback(references_.get(supplier_, case_, job_, kernel.symbol)) &&
          code_for_fallback() == nullptr) {
        supplier_.compile_elsewhere(job_);
      }
    } else {
      toolkit_reference().rehearse();
    }
    for (const Build build : deciding_builds(case_, compilation_)) {
      code_of(build);
    }
  }
}

}  // namespace kerndiff
