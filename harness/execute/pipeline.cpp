#include "harness/execute/pipeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "harness/case/source.hpp"
#include "harness/execute/failing_step.hpp"
#include "harness/execute/missed_lines.hpp"
#include "harness/execute/tensor_sums.hpp"
#include "harness/execute/trial_run.hpp"
#include "harness/jit/diagnostics.hpp"
#include "harness/jit/fast_math.hpp"
#include "harness/jit/options.hpp"
#include "harness/model/steps.hpp"
#include "harness/support/error.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// Finding the step with a wrong value takes a reference for each step. A longer case is staged
/// without those.
constexpr std::size_t most_steps_to_stage = 16;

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

}  // namespace

void add_diagnostics(Verdict& verdict, const Compilation& code) {
  const std::optional<Failure>& error = verdict.error;
  if (error && error->stage == Stage::load && error->cause) {
    const std::string log = error->message + '\n' + join(error->further_messages, "\n");
    verdict.diagnostics = read_log(log, Stage::load, Tool::driver, true);
  }
  std::ranges::copy(code.diagnostics, std::back_inserter(verdict.diagnostics));
}

Pipeline::Pipeline(const Case& test_case, const Setting& setting, Compilers& compilers,
                   ReferenceCache& references)
    : manifest_case_(test_case),
      case_(with_options(test_case, setting.option_set)),
      setting_(setting),
      compilers_(compilers),
      references_(references),
      toolkit_reference_{test_case, setting, compilers, references},
      is_own_reference_(test_case.reference_toolkit == setting.release() &&
                        added_options(test_case, setting.option_set).empty()),
      compilation_(compilers.compile(test_case, setting, Build::own)),
      assembler_(assembler_of(case_, setting.target.route, setting.driver.device)) {
  allow_for_tensor_cores(case_, compilation_.ptx);
}

const Compilation* Pipeline::code_of(Build build) {
  if (build == Build::own || uses_only(case_, Language::ptx)) {
    return &compilation_;
  }
  if (!is_worth_building(build, case_, compilation_)) {
    return nullptr;
  }
  if (!other_builds_.contains(build)) {
    other_builds_.emplace(build, compilers_.compile(manifest_case_, setting_, build));
  }
  const Compilation& code = other_builds_.at(build);
  return code.failure ? nullptr : &code;
}

bool Pipeline::needs_fallback(const TestVector& on_host) const {
  // Only the host build can list the terms of an atomic sum.
  const auto is_sum = [](const BufferSpec& one) { return one.rule.has_terms(); };
  return on_host.expectation.has_problem(ReferenceProblem::Kind::no_host_build) && !case_.expect &&
         !uses_only(case_, Language::ptx) && std::ranges::none_of(case_.buffers, is_sum);
}

const Compilation* Pipeline::code_for_fallback() {
  return is_unoptimised(case_) ? nullptr : code_of(Build::debug);
}

Verdict Pipeline::judge(DevicePool& devices, SavedBuffers* saved, LaunchCache* launches) {
  saved_ = saved;
  launches_ = launches;
  Verdict verdict = judge_on(devices);
  if (verdict.status == Status::skip && reaches_launch(case_) && !is_own_reference_) {
    verdict.skip_cause = SkipCause::launch_prevented;
  }
  if (case_.steps.size() > 1 && needs_a_look(verdict.status)) {
    name_step(verdict, devices);
  }
  add_diagnostics(verdict, compilation_);
  return verdict;
}

void Pipeline::name_step(Verdict& verdict, DevicePool& devices) {
  std::optional<std::size_t> step = verdict.error ? verdict.error->step : std::nullopt;
  if (!step && verdict.status == Status::fail && verdict.verified == Verified::run &&
      !case_.expect) {
    step = find_failing_step(manifest_case_, verdict, [&](const Case& head) -> Verdict {
      try {
        return Pipeline(head, setting_, compilers_, references_).judge_on(devices);
      } catch (const Error& error) {
        return {Status::error, error.what()};  // The verdict stands without its step.
      }
    });
  }
  if (step) {
    verdict.step = static_cast<unsigned>(*step + 1);
    verdict.reason = describe_step(case_, *step) + ": " + verdict.reason;
  }
}

BuiltCode Pipeline::built() {
  if (!assembly_) {
    assembly_ = compilation_.failure
                    ? Compilation{}
                    : compilers_.assemble(manifest_case_, setting_, compilation_, assembler_);
    compilation_.log += assembly_->log;
    // The linker and the front end are here only to reach ptxas.
    std::ranges::copy_if(
        assembly_->diagnostics, std::back_inserter(compilation_.diagnostics),
        [&](const Diagnostic& one) { return !assembly_->failure && one.tool == Tool::ptxas; });
  }
  return {case_, setting_, compilation_, *assembly_};
}

void Pipeline::measure_code(Result& result) {
  is_measured_ = true;
  built().measure(result);
}

void Pipeline::measure_launch(Result& result) const {
  result.measurements.values.insert(of_launch_.values.begin(), of_launch_.values.end());
  result.coverage = coverage_;
}

Failure Pipeline::read_failure(const Failure& failure) const {
  Failure read = with_driver_log_read(failure);
  if (assembler_ == Assembler::driver && read.code_name == "CUDA_ERROR_INVALID_PTX") {
    read.kind = Failure::Kind::unsupported;
    read.message =
        "the driver's compiler takes the PTX, but the emulator does not: " + read.message;
  }
  return read;
}

Execution Pipeline::load_on(DevicePool& devices, const std::string& image) const {
  return devices.use(
      [&](Device& device) { return device.load(image, setting_.limits.for_run(case_)); });
}

Verdict Pipeline::judge_refused_assembly(DevicePool& devices) {
  const Compilation& assembly = *assembly_;
  // The emulator's own refusal is the same on every release, and comes at a driver's stage.
  const std::optional<Failure> refusal = reaches_device(case_, setting_.target.route)
                                             ? load_on(devices, compilation_.ptx).failure
                                             : std::nullopt;
  if (refusal && refusal->kind == Failure::Kind::reported) {
    return judge_failure(case_, with_driver_log_read(*refusal));
  }
  Failure failure = *assembly.failure;
  if (failure.kind == Failure::Kind::reported && expects(case_, ErrorClass::load)) {
    failure.error_class = ErrorClass::load;
  }
  Verdict verdict = judge_failure(case_, failure);
  add_diagnostics(verdict, assembly);
  return verdict;
}

std::optional<Verdict> Pipeline::judge_build(DevicePool& devices) {
  if (compilation_.failure) {
    return judge_failure(case_, *compilation_.failure);
  }
  const std::optional<Failure>& refusal = built().assembly.failure;
  if (!refusal || assembler_ == Assembler::driver_beside_gpu) {
    return std::nullopt;
  }
  return assembler_ == Assembler::driver ? judge_failure(case_, *refusal)
                                         : judge_refused_assembly(devices);
}

Verdict Pipeline::judge_on(DevicePool& devices) {
  const Route route = setting_.target.route;
  if (std::optional<Verdict> settled = judge_build(devices)) {
    return std::move(*settled);
  }
  if (!reaches_device(case_, route) ||
      (assembler_ == Assembler::driver && !reaches_launch(case_))) {
    return judge_compiled(case_);
  }
  Verdict verdict = load_and_launch(devices);
  if (verdict.status == Status::skip && !has_unchecked_ptx(case_, route) && !is_own_reference_) {
    verdict.verified = Verified::compile;
  }
  return verdict;
}

Verdict Pipeline::load_and_launch(DevicePool& devices) {
  const auto& [arch, route] = setting_.target;
  const bool is_ptx = has_unchecked_ptx(case_, route);
  if (const auto refusal = refusal_of(is_ptx ? target_of(compilation_.ptx) : arch, route,
                                      setting_.toolkit.version, setting_.driver.device)) {
    return judge_failure(case_, *refusal);
  }
  // PTX that does not load has no signature to check.
  if (!reaches_launch(case_) || is_ptx) {
    const std::string& image = compilation_.image_for(devices.driver().device.is_emulator);
    if (const auto failure = load_on(devices, image).failure) {
      return judge_failure(case_, read_failure(*failure));
    }
  }
  return reaches_launch(case_) ? launch(devices) : judge_compiled(case_);
}

Verdict Pipeline::launch(DevicePool& devices) {
  const Binding binding = bind_symbols(case_, compilation_);
  if (!binding.problem.empty()) {
    return {Status::error, binding.problem, Verified::compile};
  }
  if (setting_.driver.device.is_emulator) {
    refused_launch_ = built().refused_launch(binding.symbols);
  }
  const bool has_toolkit = !case_.reference_toolkit.empty();
  const ReferenceCache::Shared usual = has_toolkit
                                           ? toolkit_reference_.on(devices, Build::own)
                                           : references_.on_cpu(case_, setting_, binding.symbols);
  if (usual->obstacle) {
    return *usual->obstacle;
  }
  if (is_own_reference_) {
    return {.status = Status::skip,
            .reason = "the toolkit is the case's reference, so there is nothing to compare",
            .skip_cause = SkipCause::own_reference};
  }
  std::optional<FallbackReference> fallback;
  Reference reference = reference_of(case_);
  std::string note = has_toolkit ? "the reference is toolkit " + case_.reference_toolkit : "";
  if (needs_fallback(*usual)) {
    fallback = toolkit_reference_.in_place_of_host(devices, code_for_fallback(), *usual);
    fallback_release_ = fallback->release;
    reference = fallback_release_.empty() ? Reference::unoptimised : Reference::toolkit;
    note = fmt::format("the reference is the unoptimised build{}{}, as {}",
                       fallback_release_.empty() ? "" : " of toolkit ", fallback_release_,
                       usual->expectation.problem->detail);
  }
  const TestVector& used = fallback ? fallback->vector : *usual;
  Verdict verdict = launch_against(devices, binding.symbols, used);
  if (verdict.verified == Verified::run && !case_.expect && !used.expectation.problem) {
    verdict.reference = reference;
    verdict.reason += (verdict.reason.empty() || note.empty() ? "" : "; ") + note;
  }
  return verdict;
}

Verdict Pipeline::launch_against(DevicePool& devices, const Symbols& symbols,
                                 const TestVector& vector) {
  ReferenceCache::Shared unfused;
  const auto uncontracted_reference = [&]() -> const Expectation* {
    if (case_.reference_toolkit.empty()) {
      return &vector.expectation;
    }
    unfused = unfused ? unfused : toolkit_reference_.on(devices, Build::uncontracted);
    return unfused->obstacle ? nullptr : &unfused->expectation;
  };
  const TrialContext context{
      .is_emulator = setting_.driver.device.is_emulator,
      .adds_fast_math = fast_math_in(added_options(manifest_case_, setting_.option_set)).any(),
      .is_against_host =
          reference_of(case_) == Reference::host && !vector.expectation.is_from_device,
      .uncontracted_reference = uncontracted_reference};
  const Trial trial{case_, vector.inputs, vector.expectation};
  if (case_.contexts == 0) {
    return try_once(trial, context, symbols, devices, nullptr);
  }
  // Later, the contexts hold the device that this would wait for.
  uncontracted_reference();
  return in_contexts(devices, case_.contexts, [&](Device& device) {
    return try_once(trial, context, symbols, devices, &device);
  });
}

Verdict Pipeline::try_once(const Trial& trial, const TrialContext& context, const Symbols& symbols,
                           DevicePool& devices, Device* held) {
  const DeviceJob job(case_, setting_, symbols, trial.inputs);
  bool is_first = true;
  const auto execute = [&](const CodeVariant& variant,
                           const Emulation& emulation) -> std::optional<Execution> {
    const Compilation* code = code_of(variant.build);
    if (code == nullptr) {
      return std::nullopt;
    }
    const std::string image =
        variant.rewrite ? variant.rewrite(code->ptx) : code->image_for(context.is_emulator);
    // The launches that explain a result stay in the context that gave it.
    const auto run = [&](Device& device) {
      return job.run(device, image, emulation, held != nullptr && is_first);
    };
    const auto launch = [&] { return held != nullptr ? run(*held) : devices.use(run); };
    const auto load = [&] {
      const bool has_loaded = has_unchecked_ptx(case_, setting_.target.route);
      return has_loaded ? Execution{} : load_on(devices, image);
    };
    const bool is_shared =
        launches_ != nullptr && is_first && context.is_emulator && held == nullptr;
    Execution execution = without_folder(
        is_shared ? launches_->get({case_, setting_, symbols, trial.inputs, image}, launch, load)
                  : launch(),
        case_);
    if (refused_launch_ && comes_first(*refused_launch_, execution.failure)) {
      execution = {.failure = refused_launch_};
    } else if (execution.failure) {
      execution.failure = read_failure(*execution.failure);
    }
    if (std::exchange(is_first, false)) {
      of_launch_ = measurements_of(execution);
      coverage_ = execution.coverage;
      if (saved_ != nullptr) {
        *saved_ = save_buffers(trial, execution.buffers);
      }
    }
    return execution;
  };
  Verdict verdict = run_trial(trial, execute, context);
  if (coverage_ && is_measured_) {
    coverage_ = with_missed_lines(std::move(*coverage_), case_, execute);
  }
  return verdict;
}

void Pipeline::prefetch() {
  prefetch_whole();
  const std::size_t count = case_.steps.size();
  if (count == 1 || count > most_steps_to_stage || case_.expect || compilation_.failure) {
    return;
  }
  for (std::size_t step = 0; step < count; ++step) {
    const Case head = checked_after(manifest_case_, step);
    Pipeline(head, setting_, compilers_, references_).prefetch_whole();
  }
}

void Pipeline::prefetch_whole() {
  if (compilation_.failure) {
    return;
  }
  compilers_.assemble(manifest_case_, setting_, compilation_,
                      assembler_of(case_, setting_.target.route, {.is_emulator = true}));
  if (!reaches_launch(case_)) {
    return;
  }
  const Binding binding = bind_symbols(case_, compilation_);
  if (!binding.problem.empty()) {
    return;
  }
  if (!case_.reference_toolkit.empty()) {
    toolkit_reference_.prefetch();
  } else if (needs_fallback(*references_.on_cpu(case_, setting_, binding.symbols))) {
    code_for_fallback();
    compilers_.compile_elsewhere(manifest_case_, setting_);
  }
  code_of(Build::uncontracted);
  code_of(Build::precise);
  // These two explain what only the emulator reports, and it runs no cubin.
  if (compilation_.cubin.empty()) {
    code_of(Build::debug);
    code_of(Build::with_lines);
  }
}

}  // namespace kerndiff
