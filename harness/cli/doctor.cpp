#include "harness/doctor/doctor.hpp"

#include <fmt/core.h>
#include <unistd.h>
#include <algorithm>

#include "harness/cli/commands.hpp"
#include "harness/cli/options.hpp"
#include "harness/results/tally.hpp"
#include "harness/support/text.hpp"
#include "reports/tools/doctor.hpp"

namespace kerndiff {
namespace {

struct DoctorFlags {
  std::vector<std::string> toolkits;
  std::vector<std::string> drivers;
  std::vector<std::string> archs;
  bool json = false;
};

ExitStatus doctor_command(const DoctorFlags& flags) {
  const std::vector<Diagnosis> findings =
      examine({join(flags.toolkits, ","), join(flags.drivers, ","), join(flags.archs, ",")});
  fmt::print("{}", flags.json ? diagnoses_as_json(findings)
                              : format_diagnoses(findings, Terminal::detect(STDOUT_FILENO)));
  return std::ranges::any_of(findings, &Diagnosis::is_problem) ? ExitStatus::broken
                                                               : ExitStatus::fine;
}

}  // namespace

Action declare_doctor(CLI::App& command) {
  const auto flags = std::make_shared<DoctorFlags>();
  add_set(command, "--toolkit", flags->toolkits, toolkit_help);
  add_set(command, "--driver", flags->drivers, driver_help);
  add_set(command, "--arch", flags->archs, "Such as sm_80 (default: each device's own)");
  command.add_flag("--json", flags->json, "Print the findings as JSON");
  return [flags] { return static_cast<int>(doctor_command(*flags)); };
}

}  // namespace kerndiff
