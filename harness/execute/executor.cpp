#include "harness/execute/executor.hpp"

#include <fmt/format.h>

#include <utility>

#include "harness/case/inputs.hpp"
#include "harness/execute/device_job.hpp"
#include "harness/execute/pipeline.hpp"
#include "harness/support/error.hpp"

namespace kerndiff {

Executor::Executor(ExecutorOptions options)
    : options_(std::move(options)),
      compilers_(options_),
      references_(options_),
      launches_(std::size_t{4} * options_.threads) {}

void Executor::check(const Case& test_case, const Setting& setting) {
  if (!test_case.reference_toolkit.empty()) {
    compilers_.of(compilers_.reference_toolkit(test_case, setting.toolkit));
  }
  compilers_.of(setting.toolkit).prepare(test_case, setting.target.route);
}

Compilation Executor::compile(const Case& test_case, const Setting& setting, Build build) {
  return compilers_.compile(test_case, setting, build);
}

std::optional<Execution> Executor::execute(const Case& test_case, const Setting& setting,
                                           Build build) {
  const Compilation code = compile(test_case, setting, build);
  if (code.failure || !test_case.launches() || !bind_symbols(test_case, code).problem.empty()) {
    return std::nullopt;
  }
  return execute(test_case, setting, code, make_inputs(test_case), {.finds_hazards = true});
}

Execution Executor::execute(const Case& test_case, const Setting& setting, const Compilation& code,
                            std::span<const Buffer> inputs, const Emulation& emulation) {
  const Binding binding = bind_symbols(test_case, code);
  if (!binding.problem.empty()) {
    return {.failure = Failure{
                .stage = Stage::load, .error_class = ErrorClass::load, .message = binding.problem}};
  }
  const DeviceJob job(test_case, setting, binding.symbols, inputs);
  return devices(setting.driver).use([&](Device& device) {
    return job.run(device, code.image_for(setting.driver.device.is_emulator), emulation);
  });
}

Verdict Executor::judge(const Case& test_case, const Setting& setting) {
  return Pipeline(test_case, setting, compilers_, references_).judge(devices(setting.driver));
}

std::optional<Verdict> Executor::skip_if_unchanged(const Result& result) const {
  if (!options_.is_code_unchanged || !options_.is_code_unchanged(result)) {
    return std::nullopt;
  }
  return Verdict{.status = Status::skip,
                 .reason = "its code has not changed",
                 .verified = Verified::compile,
                 .skip_cause = SkipCause::same_code};
}

CaseRun Executor::run(const Case& test_case, const Setting& setting) {
  Pipeline pipeline(test_case, setting, compilers_, references_);
  CaseRun run{setting, blank_result(test_case, setting)};
  try {
    pipeline.measure_code(run.result);
    if (std::optional<Verdict> skip = skip_if_unchanged(run.result)) {
      run.result.verdict = std::move(*skip);
      add_diagnostics(run.result.verdict, pipeline.compilation());
    } else {
      run.result.verdict = pipeline.judge(
          devices(setting.driver), options_.saves_buffers ? &run.buffers : nullptr, &launches_);
      pipeline.measure_launch(run.result);
    }
  } catch (const Error& error) {
    run.result.verdict = {Status::error, error.what()};
  }
  run.code = pipeline.compilation();
  run.result.reference_toolkit += pipeline.fallback_release();
  run.result.headers = run.code.headers;
  return run;
}

CaseBuild Executor::build(const Case& test_case, const Setting& setting) {
  Pipeline pipeline(test_case, setting, compilers_, references_);
  CaseBuild built{{setting, blank_result(test_case, setting)},
                  pipeline.judge_build(devices(setting.driver))};
  pipeline.measure_code(built.run.result);
  built.run.code = pipeline.compilation();
  if (!built.verdict) {
    built.verdict = skip_if_unchanged(built.run.result);
  }
  return built;
}

Measurements Executor::measure_again(const Case& test_case, const Setting& setting, bool launches) {
  Measurements taken =
      (launches ? run(test_case, setting) : build(test_case, setting).run).result.measurements;
  std::erase_if(taken.values, [&](const auto& one) {
    return options_.disk.is_complete && !traits_of(one.first).needs_launch;
  });
  return taken;
}

void Executor::prefetch(const Case& test_case, const Setting& setting) {
  Pipeline(test_case, setting, compilers_, references_).prefetch();
}

std::optional<HostSettings> Executor::host_settings(const Case& test_case, const Setting& setting) {
  const Compilation code = compile(test_case, setting);
  const Binding binding = bind_symbols(test_case, code);
  if (code.failure || !binding.problem.empty()) {
    return std::nullopt;
  }
  return references_.host_settings(test_case, setting, binding.symbols);
}

Expectation Executor::on_host(const Case& test_case, const Setting& setting) {
  const Binding binding = bind_symbols(test_case, compile(test_case, setting));
  if (!binding.problem.empty()) {
    return Expectation::none(ReferenceProblem::Kind::invalid_case, binding.problem);
  }
  return references_.on_host(with_options(test_case, setting.option_set), setting, binding.symbols,
                             make_inputs(test_case));
}

void Executor::forget_code(const Case& test_case, const Setting& setting) {
  compilers_.forget(code_prefix(test_case, setting));
}

void Executor::forget(const Case& test_case, const Setting& setting) {
  compilers_.forget(case_prefix(test_case, setting));
  references_.forget(case_prefix(test_case, setting));
  launches_.forget(case_prefix(test_case, setting));
}

void Executor::reset() {
  compilers_.forget("");
  references_.forget("");
  launches_.forget("");
  devices_.forget("");
}

DevicePool& Executor::devices(const Driver& driver) {
  // Drivers that only compile share the emulator.
  const std::string_view name = driver.only_compiles() ? "emulator" : std::string_view(driver.name);
  return **devices_.get(fmt::format("{} {}", name, fmt::join(driver.ordinals, ",")),
                        [&] { return std::make_unique<DevicePool>(driver, options_.threads); });
}

}  // namespace kerndiff
