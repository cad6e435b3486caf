#include "reports/failures.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "reports/evidence.hpp"
#include "reports/findings.hpp"
#include "reports/messages.hpp"

namespace kerndiff {
namespace {

using Table = std::vector<std::vector<Cell>>;

/// More than these would bury the rest of the report.
constexpr std::size_t most_passes_shown = 12;

std::string format_finding(const SharedResult& finding, const Path& folder,
                           const Terminal& terminal) {
  const Result& result = *finding.result;
  const Verdict& verdict = result.verdict;
  Table table;
  for (const std::string& place : finding.places) {
    table.push_back({{table.empty() ? "on" : "", Colour::faint}, {place}});
  }
  if (!finding.alike.empty()) {
    std::vector<std::string> names;
    for (const Result* other : finding.alike) {
      const std::string stem = other->stem();
      names.push_back(other->key.case_name.substr(stem == result.stem() ? stem.size() + 1
                                                                        : stem.rfind('/') + 1));
    }
    table.push_back({{"also", Colour::faint}, {name_some(names)}});
  }
  std::ranges::move(evidence_rows(result), std::back_inserter(table));
  std::ranges::move(message_rows(verdict), std::back_inserter(table));
  for (const std::string& artifact : result.artifacts) {
    const Path path = folder / artifact;
    table.push_back({{path.extension().string().substr(1), Colour::faint}, {path.string()}});
  }
  if (!result.buffers.empty()) {
    table.push_back(
        {{"buffers", Colour::faint}, {(folder / result.buffers[0]).parent_path().string()}});
  }
  if (needs_a_look(verdict.status)) {
    std::ranges::move(command_rows(result), std::back_inserter(table));
  }

  std::string status(result.is_flaky() ? "flaky" : name_of(verdict.status));
  std::ranges::transform(status, status.begin(), ::toupper);
  return fmt::format("{} {}{}{}\n{}\n", terminal.paint(status, colour_of(verdict.status)),
                     terminal.paint(result.key.case_name, Colour::bold),
                     verdict.reason.empty() ? "" : ": ", terminal.paint(verdict.reason),
                     format_table(table, terminal));
}

}  // namespace

std::string format_failures(std::span<const Result> results, const Path& folder,
                            const Terminal& terminal, bool (*is_wanted)(const Result&)) {
  std::string text;
  for (const SharedResult& finding : findings_in(results, is_wanted)) {
    text += format_finding(finding, folder, terminal);
  }
  return text;
}

std::string format_telling_passes(std::span<const Result> results, const Path& folder,
                                  const Terminal& terminal) {
  const std::vector<SharedResult> findings = findings_in(results, [](const Result& result) {
    const Verdict& verdict = result.verdict;
    return verdict.status == Status::pass && (verdict.error || verdict.printed);
  });
  if (findings.size() > most_passes_shown) {
    return {};
  }
  std::string text;
  for (const SharedResult& finding : findings) {
    text += format_finding(finding, folder, terminal);
  }
  return text;
}

}  // namespace kerndiff
