#include <fmt/core.h>

#include <fstream>
#include <iostream>
#include <map>
#include <set>

#include "harness/cli/commands.hpp"
#include "harness/cli/judging.hpp"
#include "harness/cli/options.hpp"
#include "harness/results/results_file.hpp"
#include "harness/support/error.hpp"
#include "reports/formats.hpp"
#include "reports/run_text.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

struct ReportFlags {
  std::vector<std::string> folders;
  /// For each format a file, "-" for stdout, or nothing if it is not asked for.
  std::map<const ReportFormat*, std::string> files;
  JudgingFlags judging;
};

/// Whether any is asked for.
bool check_destinations(const ReportFlags& flags) {
  std::set<Path> taken;
  for (const auto& [format, file] : flags.files) {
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
  for (const auto& [format, file] : flags.files) {
    if (!file.empty()) {
      write_report(file, format->format({index, run.folder, topics, trend}));
    }
  }
}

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

}  // namespace

Action declare_report(CLI::App& command) {
  const auto flags = std::make_shared<ReportFlags>();
  command
      .add_option("DIR", flags->folders,
                  "Runs, oldest first: the last is reported, the others give its trend")
      ->type_name("")
      ->required();
  for (const ReportFormat& format : report_formats()) {
    add_text(command, format.flag, "FILE", flags->files[&format], format.help);
  }
  add_judging_flags(command, flags->judging);
  return [flags] { return report_command(*flags); };
}

}  // namespace kerndiff
