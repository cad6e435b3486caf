#include "reports/tools/fuzz.hpp"

#include <fmt/core.h>

#include "harness/support/text.hpp"
#include "harness/toolkit/selection.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t most_lines_of_a_kind = 5;

/// "12.9.86, 13.0.88 (sm_80, ptx, emulator)": the releases of each setting together.
std::vector<std::string> gathered(const std::vector<std::string>& labels) {
  std::map<std::string, std::vector<std::string>> releases;
  for (const std::string& label : labels) {
    const std::size_t space = std::min(label.find(' '), label.size());
    releases[label.substr(space)].push_back(label.substr(0, space));
  }
  std::vector<std::string> lines;
  lines.reserve(releases.size());
  for (const auto& [rest, names] : releases) {
    lines.push_back(join(names, ", ") + rest);
  }
  return lines;
}

std::string section(std::string_view title, std::vector<std::vector<Cell>> rows, std::size_t most,
                    const Terminal& terminal) {
  if (rows.empty()) {
    return "";
  }
  const std::string rest =
      rows.size() > most ? fmt::format("  and {} more\n", rows.size() - most) : "";
  rows.resize(std::min(rows.size(), most));
  return fmt::format("{}\n{}{}\n", terminal.paint(title, Colour::bold),
                     format_table(rows, terminal), rest);
}

}  // namespace

std::string format_failure_group(const FuzzEnvironment& environment, const FailureGroup& group,
                                 const Terminal& terminal) {
  std::vector<std::vector<Cell>> rows;
  for (const std::string& line : gathered(group.settings)) {
    rows.push_back({{rows.empty() ? "on" : ""}, {line}});
  }
  rows.push_back({{"blame"}, {group.blame}});
  if (!group.known_bug.empty()) {
    rows.push_back({{"known bug"}, {group.known_bug}});
  }
  if (group.is_finding()) {
    const Setting& setting = setting_of(environment, group);
    const Path manifest = manifest_of(environment.folder, group);
    const std::vector<std::string> words{
        "kerndiff",
        "run",
        manifest.string().starts_with('-') ? "." / manifest : manifest,
        "--toolkit",
        selector_of(setting.toolkit),
        "--driver",
        setting.driver.name};
    rows.push_back({{"repeat"}, {command_line(words)}});
  }
  return fmt::format("{} {}\n{}",
                     group.is_finding() ? terminal.paint("FOUND", Colour::red)
                                        : terminal.paint("RULED OUT", Colour::yellow),
                     terminal.paint(group.name + ": " + group.reason),
                     format_table(rows, terminal));
}

std::string describe_progress(const FuzzRecord& record) {
  const std::string forms =
      record.forms.empty() ? ""
                           : fmt::format(" with {} of PTX", counted(record.forms.size(), "form"));
  return fmt::format("{}{} in {:.0f} s, {}", counted(record.programs, "program"), forms,
                     record.seconds, counted(record.count_findings(), "finding"));
}

std::string format_fuzz_summary(const FuzzRecord& record, std::span<const std::string> skipped,
                                const Terminal& terminal) {
  std::vector<std::vector<Cell>> findings;
  std::vector<std::vector<Cell>> familiar;
  std::vector<std::vector<Cell>> doubts;
  for (const FailureGroup& group : record.groups) {
    (!group.is_finding()       ? doubts
     : group.known_bug.empty() ? findings
                               : familiar)
        .push_back({{counted(group.count, "program")},
                    {group.name},
                    {group.is_finding() ? join(gathered(group.settings), "; ") : group.blame}});
  }
  std::vector<std::vector<Cell>> undecided;
  undecided.reserve(record.undecided.size());
  for (const auto& [reason, programs] : record.undecided) {
    undecided.push_back({{counted(programs.count, "program")},
                         {fmt::format("first {}", programs.first)},
                         {reason}});
  }
  std::vector<std::vector<Cell>> skips;
  for (const std::string& line : skipped) {
    skips.push_back({{line}});
  }
  const bool has_failed = record.has_failed();
  const std::string last =
      fmt::format("{}: {}; {:.0f} a second, each in {}{}", has_failed ? "FAILED" : "PASSED",
                  describe_progress(record),
                  record.seconds > 0 ? static_cast<double>(record.programs) / record.seconds : 0,
                  counted(record.settings.size(), "setting"),
                  record.proves_too_little() ? "; more than 5% of them proved nothing" : "");
  return section("Skipped", skips, most_lines_of_a_kind, terminal) +
         section("Undecided", undecided, most_lines_of_a_kind, terminal) +
         section("Ruled out", doubts, doubts.size(), terminal) +
         section("Findings that resemble known bugs", familiar, familiar.size(), terminal) +
         section("Findings", findings, findings.size(), terminal) +
         terminal.paint(last, has_failed ? Colour::red : Colour::green) + '\n';
}

}  // namespace kerndiff
