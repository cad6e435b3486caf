#include "reports/summary.hpp"

#include <fmt/core.h>

#include "harness/support/text.hpp"

namespace kerndiff {

std::string format_counts(const Tally& tally, const Terminal& terminal) {
  std::vector<std::string> counts;
  for (const std::string_view name : names_of(Status{})) {
    const Status status = *from_name<Status>(name);
    if (tally.count(status) > 0) {
      counts.push_back(
          terminal.paint(fmt::format("{} {}", tally.count(status), name), colour_of(status)));
    }
  }
  const auto among = [](const char* group,
                        std::initializer_list<std::pair<std::size_t, const char*>> parts) {
    std::vector<std::string> notes;
    for (const auto& [count, label] : parts) {
      if (count > 0) {
        notes.push_back(fmt::format("{} {}", count, label));
      }
    }
    return notes.empty() ? "" : fmt::format("; of the {}, {}", group, join(notes, ", "));
  };
  return (counts.empty() ? "no results" : join(counts, ", ")) +
         among("passes", {{tally.weak_passes(), "against a weak reference"},
                          {tally.excused_passes(), "excused by contraction or fast math"}}) +
         among("failures", {{tally.flaky(), "flaky"},
                            {tally.known(), "known"},
                            {tally.as_in_baseline(), "as in the baseline"}});
}

std::string format_summary(const Tally& tally, const Conclusion& conclusion,
                           const Path& results_file, const Terminal& terminal) {
  std::string text;
  for (const auto& [reason, count] : tally.skips_by_reason()) {
    text += terminal.paint(fmt::format("Skipped {}: {}", count, reason), Colour::faint) + '\n';
  }
  return text + fmt::format("Results: {}\n{} ({})\n", terminal.paint(results_file.string()),
                            format_conclusion(conclusion, terminal),
                            format_counts(tally, terminal));
}

const char* label_of(const Conclusion& conclusion) {
  constexpr std::array labels{"OK", "FAILED", "ERROR"};
  return labels[static_cast<std::size_t>(conclusion.exit_status)];
}

std::string format_conclusion(const Conclusion& conclusion, const Terminal& terminal) {
  const Colour colour = conclusion.exit_status == ExitStatus::fine ? Colour::green : Colour::red;
  return terminal.paint(label_of(conclusion), colour) + ": " + terminal.paint(conclusion.reason);
}

}  // namespace kerndiff
