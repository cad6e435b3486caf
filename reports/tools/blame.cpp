#include "reports/tools/blame.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "harness/judge/fault.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

using Rows = std::vector<std::vector<Cell>>;
using Json = nlohmann::ordered_json;
using Effect = Attempt::Effect;

constexpr int json_format = 1;

std::string describe(const Attempt& attempt) {
  return fmt::format("{} {}{}", name_of(attempt.kind), attempt.change,
                     attempt.detail.empty() ? "" : fmt::format(" ({})", attempt.detail));
}

std::vector<std::string> attempts_with(const Blame& blame, Effect effect) {
  std::vector<std::string> lines;
  for (const Attempt& attempt : blame.attempts) {
    if (attempt.effect == effect) {
      lines.push_back(describe(attempt));
    }
  }
  return lines;
}

std::string describe(const OptionRoles& roles) {
  std::vector<std::string> parts{roles.provoking.empty()
                                     ? "no option provokes it"
                                     : "provoked by " + join(roles.provoking, " and ")};
  if (!roles.needed.empty()) {
    parts.push_back("the case needs " + join(roles.needed, ", "));
  }
  if (!roles.idle.empty()) {
    parts.push_back("it stays without " + join(roles.idle, ", "));
  }
  return join(parts, "; ");
}

Rows evidence_rows(const Blame& blame) {
  constexpr std::array colours{Colour::green, Colour::red, Colour::yellow};
  Rows rows;
  for (const Check& check : blame.evidence) {
    rows.push_back({{replaced(std::string(name_of(check.finding)), "-", " "),
                     colours[static_cast<std::size_t>(check.finding)]},
                    {check.name},
                    {check.detail}});
  }
  return rows;
}

Rows attempt_rows(const Blame& blame) {
  Rows rows{{{"options"}, {describe(*blame.options)}}};
  const std::vector<std::string> avoiding = attempts_with(blame, Effect::avoids);
  for (const std::string& line : avoiding) {
    rows.push_back({{"avoids it", Colour::green}, {line}});
  }
  if (avoiding.empty()) {
    rows.push_back({{"avoids it"}, {"nothing that was tried"}});
  }
  if (const auto same = attempts_with(blame, Effect::same_failure); !same.empty()) {
    rows.push_back({{"same failure"}, {join(same, ", ")}});
  }
  for (const auto& [effect, label] :
       {std::pair{Effect::other_failure, "other failure"}, {Effect::untestable, "cannot tell"}}) {
    for (const std::string& line : attempts_with(blame, effect)) {
      rows.push_back({{label}, {line}});
    }
  }
  return rows;
}

}  // namespace

std::string format_blame(const Suspect& suspect, const Blame& blame, const Terminal& terminal) {
  const Verdict& verdict = suspect.verdict;
  std::string text =
      terminal.paint(suspect.test_case.name + ": " + blame.summary(), Colour::bold) + '\n';
  text += format_table({{{"on"}, {suspect.setting.label()}},
                        {{"result"},
                         {fmt::format("{}{}{}", name_of(verdict.status),
                                      verdict.reason.empty() ? "" : ": ", verdict.reason)}}},
                       terminal);
  if (!blame.evidence.empty()) {
    text += "\nEvidence\n" + format_table(evidence_rows(blame), terminal);
  }
  if (blame.options) {
    text += "\nTried\n" + format_table(attempt_rows(blame), terminal);
  }
  return text;
}

std::string format_plain_blame(const Suspect& suspect, const Blame& blame) {
  return format_blame(suspect, blame, Terminal{});
}

std::string blame_as_json(const Suspect& suspect, const Blame& blame) {
  const Setting& setting = suspect.setting;
  Json root{{"format", json_format},
            {"side", name_of(blame.side)},
            {"certain", blame.is_certain},
            {"reason", blame.reason},
            {"case", suspect.test_case.name},
            {"toolkit", setting.release()},
            {"driver", setting.driver.name},
            {"arch", setting.target.arch},
            {"route", name_of(setting.target.route)},
            {"result",
             {{"status", name_of(suspect.verdict.status)},
              {"reason", suspect.verdict.reason},
              {"signature", signature_of(suspect.verdict)}}},
            {"evidence", Json::array()},
            {"options", nullptr},
            {"attempts", Json::array()}};
  for (const Check& check : blame.evidence) {
    root["evidence"].push_back(
        {{"check", check.name}, {"finding", name_of(check.finding)}, {"detail", check.detail}});
  }
  if (blame.options) {
    root["options"] = {{"provoking", blame.options->provoking},
                       {"needed", blame.options->needed},
                       {"idle", blame.options->idle}};
  }
  for (const Attempt& attempt : blame.attempts) {
    root["attempts"].push_back({{"kind", name_of(attempt.kind)},
                                {"change", attempt.change},
                                {"effect", name_of(attempt.effect)},
                                {"detail", attempt.detail}});
  }
  return root.dump(2, ' ', true, Json::error_handler_t::replace) + '\n';
}

std::vector<std::string> blame_lines(const Blame& blame) {
  std::vector<std::string> lines{blame.summary()};
  lines[0][0] = static_cast<char>(std::toupper(lines[0][0]));
  for (const Check& check : blame.evidence) {
    lines.push_back(fmt::format("{}: {}{}", check.name,
                                check.finding == Check::Finding::not_done ? "not checked; " : "",
                                check.detail));
  }
  if (blame.options) {
    lines.push_back("options: " + describe(*blame.options));
  }
  return lines;
}

std::vector<std::string> workaround_lines(const Blame& blame) {
  std::vector<std::string> lines = attempts_with(blame, Effect::avoids);
  if (blame.options) {
    for (const std::string& option : blame.options->provoking) {
      lines.push_back("doing without " + option);
    }
  }
  return lines;
}

}  // namespace kerndiff
