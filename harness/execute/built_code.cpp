#include "harness/execute/built_code.hpp"

#include <cmath>

#include "harness/execute/assembly.hpp"
#include "harness/execute/occupancy.hpp"
#include "harness/jit/machine_code.hpp"
#include "harness/jit/signature.hpp"
#include "harness/ptx/digest.hpp"
#include "harness/support/files.hpp"

namespace kerndiff {
namespace {

/// For the occupancy of a kernel that the case does not launch.
constexpr Launch usual_launch{.block = {256, 1, 1}};

const Compilation& with_machine_code(const BuiltCode& built) {
  return built.assembly.cubin.empty() ? built.compilation : built.assembly;
}

/// The kernels that the case is about, each with a launch.
std::vector<std::pair<std::string, Launch>> launches_of(const BuiltCode& built) {
  const Case& test_case = built.test_case;
  const Compilation& code = built.compilation;
  std::vector<std::pair<std::string, Launch>> launches;
  if (test_case.launches() && !test_case.sweep) {
    const Binding binding = bind_symbols(test_case, code);
    for (std::size_t step = 0; binding.problem.empty() && step < test_case.steps.size(); ++step) {
      launches.emplace_back(binding.symbols.kernels[step], test_case.steps[step].launch);
    }
  } else if (!test_case.kernel.empty() && !test_case.sweep) {
    launches.emplace_back(choose_kernel(test_case.kernel, kernels_in(code.ptx), code).symbol,
                          usual_launch);
  } else {
    for (const auto& [symbol, kernel] : with_machine_code(built).resources) {
      launches.emplace_back(symbol, usual_launch);
    }
  }
  return launches;
}

void measure_kernels(const BuiltCode& built, std::map<Measure, double>& values) {
  const auto keep_worst = [&](Measure measure, std::uint64_t count) {
    const auto value = static_cast<double>(count);
    double& worst = values.try_emplace(measure, value).first->second;
    worst = CostChange{measure, worst, value}.is_costlier() ? value : worst;
  };
  const std::map<std::string, KernelResources>& resources = with_machine_code(built).resources;
  const std::string arch = machine_arch(built.setting, built.compilation);
  for (const auto& [symbol, launch] : launches_of(built)) {
    if (const auto found = resources.find(symbol); found != resources.end()) {
      const KernelResources& kernel = found->second;
      keep_worst(Measure::registers, kernel.registers);
      keep_worst(Measure::stack_bytes, kernel.stack_bytes);
      keep_worst(Measure::spill_bytes, kernel.spill_bytes);
      keep_worst(Measure::shared_bytes, kernel.shared_bytes + launch.shared_bytes);
      keep_worst(Measure::resident_warps, resident_warps(kernel, launch, arch));
    }
  }
}

}  // namespace

void BuiltCode::measure(Result& result) const {
  if (compilation.failure) {
    return;
  }
  std::map<Measure, double>& values = result.measurements.values;
  values[Measure::ptx_bytes] = static_cast<double>(compilation.ptx.size());
  result.ptx_digest = ptx_digest(compilation.ptx);
  if (assembly.failure) {
    return;
  }
  Usage usage = compilation.usage;
  usage.add(assembly.usage);
  if (usage.peak_bytes > 0) {
    values[Measure::compile_cpu_s] = std::round(usage.cpu_seconds * 1000) / 1000;
    values[Measure::compile_peak_mib] =
        std::round(static_cast<double>(usage.peak_bytes) / mebibyte);
  }
  if (const auto code = read_machine_code(with_machine_code(*this).image_for(false))) {
    values[Measure::code_bytes] = static_cast<double>(code->bytes);
    result.code_digest = code->digest;
    measure_kernels(*this, values);
  }
}

std::optional<Failure> BuiltCode::refused_launch(const Symbols& symbols) const {
  const std::map<std::string, KernelResources>& resources = with_machine_code(*this).resources;
  const DeviceDescription& device = setting.driver.device;
  const std::string arch = device.is_chosen_card ? "sm_" + std::to_string(device.arch)
                                                 : machine_arch(setting, compilation);
  for (std::size_t step = 0; step < test_case.steps.size(); ++step) {
    const auto found = resources.find(symbols.kernels[step]);
    KernelResources kernel = found == resources.end() ? KernelResources{} : found->second;
    // A driver compiles a kernel together with what it calls, which may take fewer registers than
    // nvJitLink needs to join them.
    if (setting.target.route == Route::ptx) {
      kernel.registers = kernel.own_registers;
    }
    if (auto refusal = refusal_of_launch(kernel, test_case.steps[step].launch, arch)) {
      refusal->step = step;
      return refusal;
    }
  }
  return std::nullopt;
}

Measurements measurements_of(const Execution& execution) {
  Measurements taken;
  if (!execution.failure && execution.instructions > 0) {
    taken.values[Measure::executed_instructions] = static_cast<double>(execution.instructions);
  }
  if (!execution.failure && execution.kernel_microseconds > 0) {
    taken.values[Measure::kernel_us] = std::round(execution.kernel_microseconds * 10) / 10;
  }
  return taken;
}

bool comes_first(const Failure& refusal, const std::optional<Failure>& failure) {
  if (!failure || failure->kind == Failure::Kind::unsupported) {
    return true;
  }
  if (failure->stage == Stage::load) {
    // The emulator takes no cubin, and says so with another code than for PTX that is too new.
    return failure->code_name == "CUDA_ERROR_NO_BINARY_FOR_GPU";
  }
  return failure->step > refusal.step ||
         (failure->step == refusal.step && failure->stage != Stage::launch);
}

}  // namespace kerndiff
