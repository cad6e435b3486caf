#include <fmt/core.h>

#include <fstream>
#include <iostream>
#include <set>

#include "harness/cli/judging.hpp"
#include "harness/results/results_file.hpp"
#include "harness/support/error.hpp"
#include "reports/html/page.hpp"
#include "reports/junit.hpp"
#include "reports/markdown.hpp"
#include "reports/run_text.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

/// Whether any is asked for.
bool check_destinations(const ReportFlags& flags) {
  std::set<Path> taken;
  for (const std::string& file : {flags.html, flags.junit, flags.markdown}) {
    if (file.empty()) {
      continue;
    }
    if (!taken.insert(file == "-" ? file : fs::absolute(file).lexically_normal().string()).second) {
      throw Error("two reports cannot both go to {}", file == "-" ? "stdout" : file);
    }
    if (file != "-" && fs::is_directory(file)) {
      throw Error("cannot write a report to {}: it is a folder", file);
    }
    if (Path(file).filename() == results_name) {
      throw Error("cannot write a report to {}: that is the name of a run's results", file);
    }
  }
  return !taken.empty();
}

/// In place, and not by a rename: the file may be a device, or one that a CI runner has mounted.
void write_report(const std::string& file, std::string_view text) {
  std::ofstream opened;
  if (file != "-") {
    std::error_code told_below;
    fs::create_directories(Path(file).parent_path(), told_below);
    opened.open(file, std::ios::binary);
  }
  if (!((file == "-" ? std::cout : opened) << text << std::flush)) {
    throw Error("cannot write {}: {}", file == "-" ? "to stdout" : file, std::strerror(errno));
  }
}

void write_reports(const StoredRun& run, std::span<const RunSummary> trend,
                   const ReportFlags& flags) {
  const RunIndex index(run.record);
  const std::vector<Topic> topics = topics_of(index);
  if (!flags.junit.empty()) {
    write_report(flags.junit, format_junit(index));
  }
  if (!flags.markdown.empty()) {
    write_report(flags.markdown, format_markdown(index, topics, trend));
  }
  if (!flags.html.empty()) {
    write_report(flags.html, format_html(index, run.folder, topics, trend));
  }
}

}  // namespace

int report_command(const ReportFlags& flags) {
  const JudgingFlags& judging = flags.judging;
  const bool writes_files = check_destinations(flags);
  std::vector<RunSummary> trend;
  for (const std::string& earlier : std::span(flags.folders).first(flags.folders.size() - 1)) {
    trend.push_back(summarise(read_run(earlier)));
  }
  StoredRun run = read_run(flags.folders.back());
  const Expectations expectations = read_expectations(judging);
  // Without any of these the run stands as it was judged.
  if (expectations.known || expectations.baseline || !judging.fail_on.empty() ||
      judging.inconclusive_limit || judging.allows_no_launch) {
    assess(run, expectations);
  }
  trend.push_back(summarise(run));
  if (writes_files) {
    write_reports(run, trend, flags);
  } else {
    fmt::print("{}", format_run(run, Terminal::detect(STDOUT_FILENO)));
  }
  write_known(run.record, judging);
  return 0;
}

}  // namespace kerndiff
