#include "reports/tools/doctor.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

using Json = nlohmann::ordered_json;

std::string subject_of(const Diagnosis& finding) {
  if (finding.toolkit.empty()) {
    return finding.driver.empty() ? "Toolkits" : "Driver " + finding.driver;
  }
  return "Toolkit " + finding.toolkit;
}

}  // namespace

std::string format_diagnoses(const std::vector<Diagnosis>& findings, const Terminal& terminal) {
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
  const auto problems = std::ranges::count_if(findings, &Diagnosis::is_problem);
  return fmt::format("{}\nFound {}.\n", text,
                     problems == 0 ? "no problem" : counted(problems, "problem"));
}

std::string diagnoses_as_json(const std::vector<Diagnosis>& findings) {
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
  const bool usable = std::ranges::none_of(findings, &Diagnosis::is_problem);
  const Json whole{{"format", 1}, {"usable", usable}, {"findings", list}};
  return whole.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

}  // namespace kerndiff
