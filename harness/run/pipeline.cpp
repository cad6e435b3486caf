#include "harness/run/pipeline.hpp"

#include <fmt/core.h>

#include "harness/case/arch.hpp"
#include "harness/case/source.hpp"
#include "harness/jit/diagnostics.hpp"
#include "harness/jit/signature.hpp"
#include "harness/run/trial_run.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// A multiple of 256, so that buffers keep the alignment that the driver gives them.
constexpr std::size_t gpu_guard_bytes = 4096;

/// A driver answers PTX for a later arch as it answers bad PTX, so this is decided beforehand.
std::optional<Failure> arch_refusal(const std::string& arch, const DeviceDescription& device) {
  const int number = arch_number(arch).value_or(0);
  const bool same_family = number / 10 == device.arch / 10;
  const bool fits = arch.ends_with('a')
                        ? number == device.arch
                        : number <= device.arch && (same_family || !arch.ends_with('f'));
  if (fits || device.is_emulator) {
    return std::nullopt;
  }
  return Failure{
      .kind = Failure::Kind::not_applicable,
      .stage = Stage::load,
      .error_class = ErrorClass::load,
      .message = fmt::format("the GPU is sm_{}, and cannot run code for {}", device.arch, arch)};
}

KernelLaunch launch_of(const Case& test_case, const Prepared& prepared, const Driver& driver) {
  KernelLaunch launch{.shape = *test_case.launch,
                      .guard_bytes = driver.device.is_emulator ? 0 : gpu_guard_bytes};
  for (std::size_t position = 0; position < prepared.inputs.size(); ++position) {
    const Argument& argument = test_case.arguments[position];
    launch.arguments.push_back({argument.name, argument.by_value, prepared.inputs[position]});
  }
  return launch;
}

/// Line tables hold absolute paths, but a result should read the same wherever its case lies.
Execution without_folder(Execution execution, const Case& test_case) {
  const std::string folder = test_case.source_path.parent_path() / "";
  execution.hazard = replaced(execution.hazard, folder, "");
  if (execution.failure) {
    execution.failure->message = replaced(execution.failure->message, folder, "");
  }
  return execution;
}

bool expects(const Case& test_case, ErrorClass error_class) {
  return test_case.expect && test_case.expect->error_class == error_class;
}

}  // namespace

Pipeline::Pipeline(const Matrix& matrix, const Job& job, const Supplier& supplier,
                   ReferenceCache& references)
    : case_(matrix.cases[job.test_case]),
      job_(job),
      supplier_(supplier),
      references_(references),
      limits_{matrix.seconds_for(case_)},
      compilation_(supplier.compile(job, Build::own).value()) {}

const Compilation* Pipeline::code_of(Build build) {
  if (build == Build::own || uses_only(case_, Language::ptx)) {
    return &compilation_;
  }
  if (!other_builds_.contains(build)) {
    other_builds_[build] = supplier_.compile(job_, build);
  }
  const std::optional<Compilation>& code = other_builds_[build];
  return code && !code->failure ? &*code : nullptr;
}

bool Pipeline::reaches_launch() const {
  return case_.launch && !expects(case_, ErrorClass::compile) &&
         !expects(case_, ErrorClass::link) && !expects(case_, ErrorClass::load);
}

bool Pipeline::has_unchecked_ptx() const {
  return job_.target.route == Route::ptx && uses(case_, Language::ptx);
}

bool Pipeline::reaches_device() const {
  return reaches_launch() || expects(case_, ErrorClass::load) || has_unchecked_ptx();
}

Verdict Pipeline::run_on(DevicePool& devices) {
  if (compilation_.failure) {
    return judge_failure(case_, *compilation_.failure);
  }
  if (!reaches_device()) {
    return judge_compiled(case_);
  }
  Verdict verdict = load_and_launch(devices);
  if (verdict.status == Status::skip && !has_unchecked_ptx()) {
    verdict.verified = Verified::compile;
  }
  return verdict;
}

Verdict Pipeline::load_and_launch(DevicePool& devices) {
  const bool is_ptx = has_unchecked_ptx();
  if (const auto refusal = arch_refusal(is_ptx ? target_of(compilation_.ptx) : job_.target.arch,
                                        devices.driver().device)) {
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
  const Prepared& prepared = references_.get(supplier_, case_, job_, kernel.symbol);
  const KernelLaunch request = launch_of(case_, prepared, devices.driver());
  const bool is_emulator = devices.driver().device.is_emulator;
  const auto execute = [&](Build build, const Emulation& emulation) -> std::optional<Execution> {
    const Compilation* code = code_of(build);
    if (code == nullptr) {
      return std::nullopt;
    }
    const ModuleLoad load{code->image_for(is_emulator), kernel.symbol, emulation};
    const auto run = [&](Device& device) { return device.run(load, request, limits_); };
    Execution execution = without_folder(devices.use(run), case_);
    if (execution.failure) {
      execution.failure = with_driver_log_read(*execution.failure);
    }
    return execution;
  };
  return run_trial({case_, prepared.inputs, prepared.expectation}, execute, is_emulator);
}

void Pipeline::rehearse() {
  if (compilation_.failure || !reaches_launch()) {
    return;
  }
  const KernelChoice kernel =
      choose_kernel(case_, kernels_in(compilation_.ptx), compilation_.entry);
  if (kernel.problem.empty()) {
    references_.get(supplier_, case_, job_, kernel.symbol);
    for (const Build build : deciding_builds(case_, compilation_)) {
      code_of(build);
    }
  }
}

}  // namespace kerndiff
