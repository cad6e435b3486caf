#include "harness/run/pipeline.hpp"

#include <fmt/core.h>

#include "harness/case/arch.hpp"
#include "harness/jit/signature.hpp"
#include "harness/judge/verdict.hpp"

namespace kerndiff {
namespace {

/// A multiple of 256, so that buffers keep the alignment that the driver gives them.
constexpr std::size_t gpu_guard_bytes = 4096;

/// A driver answers PTX for a later arch as it answers bad PTX, so this is decided beforehand.
std::optional<Failure> arch_refusal(const Target& target, const DeviceDescription& device) {
  const int arch = arch_number(target.arch).value();
  const bool fits = target.arch.ends_with('a') ? arch == device.arch
                    : target.arch.ends_with('f')
                        ? arch / 10 == device.arch / 10 && arch <= device.arch
                        : arch <= device.arch;
  if (fits || device.is_emulator) {
    return std::nullopt;
  }
  return Failure{.kind = Failure::Kind::not_applicable,
                 .stage = Stage::load,
                 .error_class = ErrorClass::load,
                 .message = fmt::format("the GPU is sm_{}, and cannot run code for {}", device.arch,
                                        target.arch)};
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

bool expects(const Case& test_case, ErrorClass error_class) {
  return test_case.expect && test_case.expect->error_class == error_class;
}

}  // namespace

Pipeline::Pipeline(const Matrix& matrix, const Job& job, const Compiler& compiler,
                   ReferenceCache& references)
    : case_(matrix.cases[job.test_case]),
      target_(job.target),
      compiler_(compiler),
      references_(references),
      compile_limits_{case_.timeout_seconds.value_or(matrix.timeout_seconds),
                      matrix.compile_mebibytes * mebibyte},
      run_limits_{compile_limits_.seconds},
      compilation_(compile(target_)) {}

Compilation Pipeline::compile(const Target& target) const {
  return compiler_.compile(case_, target, compile_limits_);
}

const Compilation& Pipeline::uncontracted() {
  if (!uncontracted_) {
    uncontracted_ = compile({target_.arch, target_.route, true});
  }
  return *uncontracted_;
}

Verdict Pipeline::run_on(const Driver& driver, Device& device) {
  if (compilation_.failure) {
    return judge_failure(case_, *compilation_.failure);
  }
  // For PTX, the driver is the only compiler that there is.
  const bool is_ptx = case_.language == Language::ptx;
  const bool ends_at_load = !case_.launch || expects(case_, ErrorClass::load);
  if (!is_ptx && (expects(case_, ErrorClass::compile) ||
                  (!case_.launch && !expects(case_, ErrorClass::load)))) {
    return judge_compiled(case_);
  }
  if (const auto refusal = is_ptx ? std::nullopt : arch_refusal(target_, driver.device)) {
    return judge_failure(case_, *refusal);
  }
  if (ends_at_load || is_ptx) {
    if (const auto failure = device.load(compilation_.image(), run_limits_).failure) {
      return judge_failure(case_, *failure);
    }
  }
  return ends_at_load ? judge_compiled(case_) : launch(driver, device);
}

Verdict Pipeline::launch(const Driver& driver, Device& device) {
  const KernelChoice kernel = choose_kernel(case_, kernels_in(compilation_.ptx));
  if (!kernel.problem.empty()) {
    return {Status::error, kernel.problem, Verified::compile};
  }
  const Prepared& prepared = references_.get(case_, {kernel.symbol, target_.arch, run_limits_});
  const Trial trial{case_, prepared.inputs, prepared.expectation};
  const KernelLaunch request = launch_of(case_, prepared, driver);
  const auto execute = [&](const Compilation& code) {
    return device.run({code.image(), kernel.symbol}, request, run_limits_);
  };

  const Execution execution = execute(compilation_);
  Verdict verdict = judge_execution(trial, execution);
  if (may_be_contraction(trial, execution, verdict) && !uncontracted().failure &&
      judge_execution(trial, execute(uncontracted())).status == Status::pass) {
    return excuse_contraction(std::move(verdict));
  }
  return verdict;
}

}  // namespace kerndiff
