#include "harness/doctor/doctor.hpp"

#include <algorithm>
#include <nlohmann/json.hpp>

#include "harness/cli/commands.hpp"
#include "harness/cli/options.hpp"
#include "harness/results/tally.hpp"
#include "harness/support/text.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {
namespace {

struct DoctorFlags {
  std::vector<std::string> toolkits;
  std::vector<std::string> drivers;
  std::vector<std::string> archs;
  bool json = false;
};

std::string to_json(const std::vector<Diagnosis>& findings, bool usable) {
  using Json = nlohmann::ordered_json;
  const auto or_null = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  Json list = Json::array();
  for (const auto& [toolkit, driver, checkup] : findings) {
    list.push_back({{"toolkit", or_null(toolkit)},
                    {"driver", or_null(driver)},
                    {"part", checkup.part},
                    {"health", name_of(checkup.health)},
                    {"finding", checkup.finding},
                    {"remedy", or_null(checkup.remedy)},
                    {"loaded_files", checkup.loaded_files}});
  }
  const Json whole{{"format", 1}, {"usable", usable}, {"findings", list}};
  return whole.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

std::string subject_of(const Diagnosis& finding) {
  if (finding.toolkit.empty()) {
    return finding.driver.empty() ? "Toolkits" : "Driver " + finding.driver;
  }
  return "Toolkit " + finding.toolkit;
}

/// A line for each subject, with the parts that are usable, and under it a note on each that is
/// not.
std::string to_text(const std::vector<Diagnosis>& findings, const Terminal& terminal) {
  std::string text;
  for (auto next = findings.begin(); next != findings.end();) {
    const std::string subject = subject_of(*next);
    std::vector<std::string> usable;
    std::string notes;
    for (; next != findings.end() && subject_of(*next) == subject; ++next) {
      const Checkup& checkup = next->checkup;
      const bool is_pair = !next->toolkit.empty() && !next->driver.empty();
      const std::string part = checkup.part + (is_pair ? " on " + next->driver : "");
      if (checkup.health == Health::usable) {
        usable.push_back(next->toolkit.empty() ? checkup.finding : part);
        continue;
      }
      notes += fmt::format("  {} {}\n",
                           next->is_problem() ? terminal.paint("problem", Colour::red)
                                              : terminal.paint("note   ", Colour::faint),
                           terminal.paint(part + ": " + checkup.finding));
      if (!checkup.remedy.empty()) {
        notes += fmt::format("  {} {}\n", terminal.paint("remedy ", Colour::faint),
                             terminal.paint(checkup.remedy));
      }
    }
    text += terminal.paint(subject, Colour::bold) + '\n';
    if (!usable.empty()) {
      text += fmt::format("  {} {}\n", terminal.paint("usable ", Colour::green),
                          terminal.paint(join(usable, ", ")));
    }
    text += notes;
  }
  return text;
}

ExitStatus doctor_command(const DoctorFlags& flags) {
  const std::vector<Diagnosis> findings =
      examine({join(flags.toolkits, ","), join(flags.drivers, ","), join(flags.archs, ",")});
  const auto problems = std::ranges::count_if(findings, &Diagnosis::is_problem);
  if (flags.json) {
    fmt::print("{}", to_json(findings, problems == 0));
  } else {
    fmt::print("{}\nFound {}.\n", to_text(findings, Terminal::detect(STDOUT_FILENO)),
               problems == 0 ? "no problem" : counted(problems, "problem"));
  }
  return problems == 0 ? ExitStatus::fine : ExitStatus::broken;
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
