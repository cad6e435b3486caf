#include "reports/markdown.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <set>

#include "reports/costs.hpp"
#include "reports/coverage.hpp"
#include "reports/drivers.hpp"
#include "reports/evidence.hpp"
#include "reports/findings.hpp"
#include "reports/plain_text.hpp"
#include "reports/summary.hpp"

namespace kerndiff {
namespace {

/// The rest of 1 MiB is ample for one more topic and for the parts that have a fixed length.
constexpr std::size_t topics_limit = 700'000;
constexpr std::size_t piece_limit = 400;
constexpr std::size_t most_with_evidence = 10;
constexpr std::size_t most_red_topics = 200;
constexpr std::size_t most_other_topics = 30;
constexpr std::size_t most_notes = 6;
constexpr std::size_t most_runs = 14;
constexpr std::size_t most_drivers = 16;

/// Backslashes would not do: GitHub finds mentions, issues and addresses in the rendered text, and
/// spares only code.
std::string code(std::string_view text) {
  const std::string plain = plain_text(text, piece_limit);
  const std::string fence = fence_for(plain, 1);
  return plain.empty() ? ""
                       : fmt::format("{0}{1}{2}{1}{0}", fence, fence.size() > 1 ? " " : "", plain);
}

/// As it is, if it has only words, numbers and the stops between them.
std::string prose(std::string_view text) {
  static const RE2 harmless(
      R"(([a-z]+(-[a-z]+)*|\d+(\.\d+)*%?)([,:;]? ([a-z]+(-[a-z]+)*|\d+(\.\d+)*%?))*)");
  const bool is_harmless = text.size() < piece_limit && RE2::FullMatch(std::string(text), harmless);
  return is_harmless ? std::string(text) : code(text);
}

std::string cell(const std::string& markdown) {
  return replaced(markdown, "|", "\\|");
}

std::string format_topic(const Topic& topic, const Result* example) {
  std::string text = fmt::format("- **{}** {}{}{}\n", topic.label, code(topic.cases),
                                 topic.cause.empty() ? "" : ": ", code(topic.cause));
  text += fmt::format("  - {} on {} ({}){}{}\n", counted(topic.keys.size(), "result"),
                      code(topic.toolkits), code(topic.settings), topic.history.empty() ? "" : "; ",
                      prose(topic.history));
  for (std::size_t index = 0; index < std::min(topic.notes.size(), most_notes); ++index) {
    text += "  - " + code(topic.notes[index]) + '\n';
  }
  if (example != nullptr) {
    const std::string evidence = format_evidence(*example);
    text += fmt::format("  {0}text\n  {1}{0}\n", fence_for(evidence, 3),
                        replaced(evidence, "\n", "\n  "));
  }
  return text;
}

void add_section(std::string& text, std::span<const Topic> topics, const RunIndex& index,
                 bool is_folded) {
  const Section section = topics[0].section;
  const bool is_red = fails_the_run(section);
  const std::string title =
      fmt::format("{} ({})", name_of(section), counted(topics.size(), "cause"));
  text += is_folded ? "<details><summary>" + title + "</summary>\n\n" : "### " + title + "\n\n";
  const std::size_t most = std::min(topics.size(), is_red ? most_red_topics : most_other_topics);
  std::size_t shown = 0;
  for (; shown < most && text.size() < topics_limit; ++shown) {
    const Topic& topic = topics[shown];
    text += format_topic(
        topic, is_red && shown < most_with_evidence ? index.result_at(*topic.keys[0]) : nullptr);
  }
  if (shown < topics.size()) {
    text +=
        fmt::format("\nThe HTML report has {}.\n", counted(topics.size() - shown, "more cause"));
  }
  text += is_folded ? "\n</details>\n\n" : "\n";
}

std::string format_other_code(const RunRecord& run) {
  const std::vector<std::string> lines = describe_other_code(run);
  std::string text = lines.empty() ? "" : "### Same PTX, other machine code\n\n";
  for (const std::string& line :
       std::span(lines).first(std::min(lines.size(), most_other_topics))) {
    text += "- " + code(line) + '\n';
  }
  return lines.empty() ? text : text + '\n';
}

std::string format_trend(std::span<const RunSummary> trend) {
  if (trend.size() < 2) {
    return {};
  }
  std::string text =
      "### Trend\n\n"
      "| Run | Started | Verdict | Pass | Unexpected | Accepted failures | Inconclusive | Skip |\n"
      "|---|---|---|--:|--:|--:|--:|--:|\n";
  for (const RunSummary& run : trend.last(std::min(trend.size(), most_runs))) {
    text += fmt::format("| {} | {} | {} | {} | {} | {} | {} | {} |\n", cell(code(run.name)),
                        cell(code(run.started)), label_of(run.conclusion), run.passes,
                        run.unexpected, run.accepted, run.inconclusive, run.skips);
  }
  return text + '\n';
}

std::string format_setup(const RunIndex& index) {
  const RunRecord& run = index.run();
  std::set<std::string_view> cases;
  std::ranges::for_each(run.results, [&](const Result& one) { cases.insert(one.key.case_name); });
  std::string text =
      fmt::format("### What was tested\n\n- {}{} on {} {}\n", counted(cases.size(), "case"),
                  run.shard.count > 1 ? " in shard " + run.shard.text() : "",
                  counted(index.toolkits().size(), "toolkit"), code(join(index.toolkits(), ", ")));
  for (const DriverRecord& driver :
       std::span(run.drivers).first(std::min(run.drivers.size(), most_drivers))) {
    text += fmt::format(
        "- Driver {}{} {}\n", code(driver.name), driver.only_compiled() ? ":" : " on",
        driver.is_emulated && !driver.only_compiled() ? "the CPU" : code(describe(driver, run)));
  }
  const std::vector<std::string> references = describe_weak_references(run.results);
  for (const std::string& line :
       std::span(references).first(std::min(references.size(), most_drivers))) {
    text += "- Reference: " + code(line) + '\n';
  }
  const std::vector<const Result*> thin = thinly_covered(run.results);
  for (const Result* result : std::span(thin).first(std::min(thin.size(), most_drivers))) {
    text += fmt::format("- Low coverage in {}: {}\n", code(result->key.case_name),
                        code(describe(result->coverage.value())));
  }
  if (run.baseline) {
    text += "- Baseline " + code(run.baseline->folder) + '\n';
  }
  if (!run.started.empty()) {
    text += fmt::format("- Started {} with kerndiff {}\n", code(run.started), code(run.kerndiff));
  }
  return text;
}

}  // namespace

std::string format_markdown(const RunIndex& index, std::span<const Topic> topics,
                            std::span<const RunSummary> trend) {
  const RunRecord& run = index.run();
  std::string text =
      fmt::format("## kerndiff {}: {}\n\n{}.\n\n", label_of(run.conclusion),
                  prose(run.conclusion.reason), format_counts(Tally(run.results), {}));
  if (!run.missing_shards.empty()) {
    text +=
        fmt::format("**Missing shards:** {}\n\n",
                    shortened(fmt::to_string(fmt::join(run.missing_shards, ", ")), piece_limit));
  }
  if (std::ranges::any_of(run.drivers, &DriverRecord::only_compiled)) {
    text +=
        "> Results on the device `emulator` are **emulated**: a driver's JIT compiler got their "
        "PTX, which then ran on the CPU. The driver's machine code was not run.\n\n";
  } else if (std::ranges::any_of(run.drivers, &DriverRecord::is_emulated)) {
    text +=
        "> Results on the driver `emulator` are **emulated**: their PTX ran on the CPU, not on a "
        "GPU.\n\n";
  }
  // A run may be red for its first section though none of that is a failure.
  Section last_open = Section::stale;
  if (run.conclusion.exit_status != ExitStatus::fine && !topics.empty()) {
    last_open = std::max(last_open, topics[0].section);
  }
  while (!topics.empty()) {
    const auto end = std::ranges::upper_bound(topics, topics[0].section, {}, &Topic::section);
    add_section(text, {topics.begin(), end}, index, topics[0].section > last_open);
    topics = {end, topics.end()};
  }
  return text + format_other_code(run) + format_trend(trend) + format_setup(index);
}

}  // namespace kerndiff
