#include "reports/tools/reduction.hpp"

#include <fmt/core.h>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

std::string describe_candidates(const Reduction& reduction) {
  std::vector<std::string> parts;
  for (const auto& [result, tally] : reduction.candidates) {
    parts.push_back(fmt::format("{} {} ({:.1f} s)", tally.count, name_of(result), tally.seconds));
  }
  return parts.empty() ? "none" : join(parts, ", ");
}

}  // namespace

std::string format_reduction(const Case& original, const Reduction& reduction,
                             const std::string& repeat, const Terminal& terminal) {
  const Suspect& reduced = reduction.reduced;
  std::vector<std::vector<Cell>> rows{
      {{"on"}, {reduced.setting.label()}},
      {{"result"},
       {reduction.cheaper
            ? "costlier: " + describe(reduction.cheaper->cost)
            : fmt::format("{}: {}", name_of(reduced.verdict.status), reduced.verdict.reason)}},
      {{"control"}, {reduction.control.empty() ? "none" : reduction.control}},
      {{"candidates"}, {describe_candidates(reduction)}}};
  if (reduction.is_out_of_time) {
    rows.push_back({{"note", Colour::yellow},
                    {"the budget ran out; to go on, reduce this case into another folder"}});
  }
  for (const std::string& note : reduction.notes) {
    rows.push_back({{"note", Colour::yellow}, {note}});
  }
  rows.push_back({{"repeat"}, {repeat}});
  return fmt::format("{}\n{}",
                     terminal.paint(fmt::format("{}: reduced from {} to {}", original.name,
                                                counted(count_lines(original), "line"),
                                                count_lines(reduced.test_case)),
                                    Colour::bold),
                     format_table(rows, terminal));
}

std::string format_report_summary(const Blame& blame, const BugReport& report,
                                  const Terminal& terminal) {
  return format_table({{{"blame"}, {blame.summary()}},
                       {{"affected"}, {report.affected}},
                       {{"report"}, {report.files.at(0).string()}}},
                      terminal);
}

}  // namespace kerndiff
