#include "harness/cli/triage_flags.hpp"

#include "harness/cli/matrix_flags.hpp"
#include "harness/support/text.hpp"
#include "harness/toolkit/selection.hpp"
#include "harness/triage/suspect.hpp"

namespace kerndiff {
namespace {

std::vector<Toolkit> read_controls(const std::vector<std::string>& controls) {
  const std::string set = join(controls, ",");
  try {
    return set == "none" ? std::vector<Toolkit>{}
                         : select_toolkits(set, built_in_catalogue(), ToolkitCache());
  } catch (const Error& error) {
    if (!set.empty()) {
      throw Error("--control: {}", error.what());
    }
    // A toolkit that was given by its path may be the only one on the machine.
    return {};
  }
}

}  // namespace

void add_suspect_flags(CLI::App& command, TriageFlags& flags) {
  RunFlags& run = flags.run;
  command.add_option("CASE", run.selectors, "A manifest, or a name in the built-in suite")
      ->type_name("")
      ->expected(1)
      ->check(not_empty())
      ->required();
  add_set(command, "--toolkit", run.toolkits, "The version (12.9, 12.9.86) or path where it fails")
      ->type_name("VERSION")
      ->required();
  command.add_flag("--install", run.installs, "Download that toolkit if it is missing");
  add_set(command, "--driver", run.execution.drivers, driver_help);
  add_set(command, "--device", run.execution.devices, "The GPU's number (default: 0)");
  add_set(command, "--arch", run.archs,
          "Such as sm_80 (default: the case's own, else the device's)");
  add_set(command, "--route", run.routes, "ptx, cubin or lto (default: the case's own, else ptx)");
  add_set(command, "--option-set", run.option_sets, "One more NVRTC option, as for run")
      ->type_name("NAME=OPTION");
  add_set(command, "--control", flags.controls,
          "Releases among which to seek one that passes, or none (default: all installed)");
  command.add_option("--depth", run.depth, "How many inputs a math function gets (default: quick)")
      ->check(one_of<Depth>());
  add_set(command, "--input", run.inputs, "Give a math function only this input")
      ->type_name("X[,Y]...");
  command
      .add_option("--timeout", run.timeout_seconds,
                  "Limit for each stage, unless the case sets one (default: 60)")
      ->type_name("SECONDS")
      ->check(CLI::Range(0.001, 1e6).description(""));
  command
      .add_option("--compile-memory", run.compile_mebibytes,
                  "Limit for each compile (default: 4096)")
      ->type_name("MIB")
      ->check(CLI::Range(1, 1 << 24).description(""));
}

Alternatives alternatives_among(const DriverSelection& selection, std::vector<Toolkit> releases) {
  Alternatives alternatives{
      .emulator = open_driver("emulator"),
      .absence_of_gpu = selection.gpu_problem ? selection.fallback_reason() : "--driver names none",
      .releases = std::move(releases)};
  const auto gpu = std::ranges::find_if(
      selection.drivers, [](const Driver& driver) { return !driver.device.is_emulator; });
  if (gpu != selection.drivers.end()) {
    alternatives.gpu = *gpu;
  }
  return alternatives;
}

Triage open_triage(Executor& executor, const TriageFlags& flags) {
  Matrix matrix = read_matrix(flags.run);
  if (matrix.toolkits.size() != 1) {
    throw Error("--toolkit: that names {} releases; give one", matrix.toolkits.size());
  }
  // Here a flag asks for a setting, even one that the case does not list.
  for (Case& test_case : matrix.cases) {
    test_case.archs = matrix.archs.empty() ? test_case.archs : matrix.archs;
    test_case.routes = matrix.routes.empty() ? test_case.routes : matrix.routes;
  }
  const DriverSelection selection = open_drivers(flags.run.execution);
  matrix.drivers = selection.drivers;
  find_toolkit_archs(executor, matrix);
  Alternatives alternatives = alternatives_among(selection, read_controls(flags.controls));
  return {find_suspect(executor, matrix), std::move(alternatives)};
}

}  // namespace kerndiff
