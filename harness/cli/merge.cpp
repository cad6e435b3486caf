#include "harness/results/merge.hpp"

#include <fmt/core.h>

#include "harness/cli/commands.hpp"
#include "harness/cli/judging.hpp"
#include "harness/cli/matrix_check.hpp"
#include "harness/cli/matrix_file.hpp"
#include "harness/cli/options.hpp"
#include "harness/results/results_file.hpp"
#include "harness/run/output_folder.hpp"
#include "harness/support/error.hpp"
#include "reports/run_text.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

struct MergeFlags {
  std::vector<std::string> folders;
  std::string matrix_file;
  std::string out;
  bool overwrite = false;
  bool partial = false;
  bool takes_any_age = false;
  JudgingFlags judging;
};

/// The folder of a shard that never finished is no obstacle in itself: its shard is missing.
RunRecord merge_folders(const MergeFlags& flags, const RunFlags& as_run) {
  std::vector<StoredRun> runs;
  std::vector<std::string> problems;
  for (const std::string& folder : flags.folders) {
    if (fs::is_regular_file(folder) || fs::exists(Path(folder) / results_name)) {
      runs.push_back(read_run(folder));
    } else {
      problems.push_back(fmt::format("{} holds no {}", folder, results_name));
    }
  }
  if (runs.empty()) {
    throw Error("{}", join(problems, "\n"));
  }
  if (!flags.matrix_file.empty()) {
    hold_to_matrix(runs, as_run);
  }
  const unsigned count = runs[0].record.shard.count;
  RunRecord merged = merge_runs(std::move(runs), flags.takes_any_age);
  const bool lacks_shards = !merged.missing_shards.empty();
  if (lacks_shards) {
    problems.insert(problems.begin(), describe_missing(merged.missing_shards, count) +
                                          "; --partial merges what there is");
  }
  if (!problems.empty() && !(lacks_shards && flags.partial)) {
    throw Error("{}", join(problems, "\n"));
  }
  return merged;
}

int merge_command(MergeFlags flags) {
  RunFlags as_run{.matrix_file = flags.matrix_file, .execution = {.judging = flags.judging}};
  apply_matrix_file(as_run);
  flags.judging = as_run.execution.judging;
  const Expectations expectations = read_expectations(flags.judging);
  StoredRun run{flags.out, merge_folders(flags, as_run)};
  const OutputFolder folder(flags.out, flags.overwrite ? Start::overwrite : Start::fresh);
  assess(run, expectations);
  folder.publish(run.record);
  fmt::print("{}", format_run(run, Terminal::detect(STDOUT_FILENO)));
  write_known(run.record, flags.judging);
  return static_cast<int>(run.record.conclusion.exit_status);
}

}  // namespace

Action declare_merge(CLI::App& command) {
  const auto flags = std::make_shared<MergeFlags>();
  command.add_option("DIR", flags->folders, "Their folders")->type_name("")->required();
  add_text(command, "--out", "DIR", flags->out, "Where the results go")->required();
  command.add_flag("--overwrite", flags->overwrite, "Replace what --out holds");
  command.add_flag("--partial", flags->partial, "Store what there is though shards are missing");
  command.add_flag("--any-age", flags->takes_any_age, "Take shards that started nights apart");
  add_text(command, "--matrix", "FILE", flags->matrix_file,
           "The matrix file that the results must be of, and that says how to judge them");
  add_judging_flags(command, flags->judging);
  return [flags] { return merge_command(*flags); };
}

}  // namespace kerndiff
