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

Alternatives alternatives_among(const DriverSelection& selection, std::vector<Toolkit> releases) {
  Alternatives alternatives{.emulator = open_driver("emulator"),
                            .absence_of_gpu = selection.fallback_reason.empty()
                                                  ? "--driver names none"
                                                  : selection.fallback_reason,
                            .releases = std::move(releases)};
  const auto gpu = std::ranges::find_if(
      selection.drivers, [](const Driver& driver) { return !driver.device.is_emulator; });
  if (gpu != selection.drivers.end()) {
    alternatives.gpu = *gpu;
  }
  return alternatives;
}

Triage open_triage(Bench& bench, const TriageFlags& flags) {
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
  find_toolkit_archs(matrix);
  Alternatives alternatives = alternatives_among(selection, read_controls(flags.controls));
  return {find_suspect(bench, matrix), std::move(alternatives)};
}

}  // namespace kerndiff
