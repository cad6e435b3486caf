#include <fmt/format.h>

#include "harness/cli/commands.hpp"
#include "harness/cli/judging.hpp"
#include "harness/cli/matrix_file.hpp"
#include "harness/cli/matrix_flags.hpp"
#include "harness/cli/options.hpp"
#include "harness/device/driver_names.hpp"
#include "harness/results/results_file.hpp"
#include "harness/run/output_folder.hpp"
#include "harness/support/process.hpp"
#include "reports/terminal.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;
using Words = std::vector<std::string>;

struct SlurmFlags {
  std::string matrix_file;
  std::string out;
  std::string baseline;
  unsigned shards = 0;
  std::string gpus;
  std::vector<std::string> sbatch_options;
  bool resubmit = false;
  bool waits = false;
  bool dry_run = false;
};

std::string output_of(const Words& words) {
  const Outcome outcome = run_program({words});
  if (!outcome.ending.succeeded()) {
    throw Error("{} {}: {}", words[0], describe(outcome.ending), trim(outcome.err));
  }
  return std::string(trim(outcome.out));
}

/// "1-3,7": sbatch takes only so long a list.
std::string spell_array(const std::vector<unsigned>& tasks) {
  Words pieces;
  for (auto first = tasks.begin(); first != tasks.end();) {
    auto last =
        std::adjacent_find(first, tasks.end(), [](auto one, auto next) { return next != one + 1; });
    last = last == tasks.end() ? last - 1 : last;
    pieces.push_back(first == last ? fmt::to_string(*first) : fmt::format("{}-{}", *first, *last));
    first = last + 1;
  }
  return join(pieces, ",");
}

class Submission {
 public:
  explicit Submission(const SlurmFlags& flags)
      : flags_(flags),
        folder_(resolved_folder(flags.out)),
        job_name_("kerndiff-" + digest(folder_.string()).substr(0, 8)),
        run_{.matrix_file = flags.matrix_file,
             .execution = {.judging = {.baseline = flags.baseline}}} {
    // Bad input is better found here than by every task.
    apply_matrix_file(run_);
    read_matrix(run_);
    read_expectations(run_.execution.judging);
  }

  void check_folder() const {
    const bool was_used = fs::exists(folder_ / "shards") || fs::exists(folder_ / results_name);
    if (was_used != flags_.resubmit) {
      throw Error("{} holds {}", flags_.out,
                  was_used ? "a run already; give another --out, or add --resubmit"
                           : "nothing to resubmit");
    }
    if (flags_.resubmit && !flags_.dry_run &&
        !output_of({"squeue", "--noheader", "--name=" + job_name_}).empty()) {
      throw Error("Slurm still has jobs for {}; wait, or run `scancel --name={}`", flags_.out,
                  job_name_);
    }
  }

  /// A shard with results that could not be judged is missing those.
  std::vector<unsigned> missing_shards() const {
    std::vector<unsigned> missing;
    for (unsigned index = 1; index <= flags_.shards; ++index) {
      const Path file = folder_ / "shards" / std::to_string(index) / results_name;
      const auto run = fs::exists(file) ? std::optional(read_run(file).record) : std::nullopt;
      if (run && run->shard.count != flags_.shards) {
        throw Error("--shards: {} was submitted as {}", flags_.out,
                    counted(run->shard.count, "shard"));
      }
      if (!run || Tally(run->results).count(Status::error) > 0) {
        missing.push_back(index);
      }
    }
    return missing;
  }

  /// "[TYPE:]N" for each task, or empty.
  std::string gpus() const {
    const bool needs_gpu =
        std::ranges::any_of(items_of(run_.execution.drivers), [](const std::string& driver) {
          return !driver.starts_with("emulator") && !driver.starts_with(jit_prefix);
        });
    const std::string asked = flags_.gpus.empty() && needs_gpu ? "1" : flags_.gpus;
    return asked == "0" ? "" : asked;
  }

  Words array_job(const std::vector<unsigned>& tasks) const {
    const Words drivers = items_of(run_.execution.drivers);
    const bool has_gpus = !gpus().empty();
    Words own{"--array=" + spell_array(tasks)};
    if (has_gpus) {
      own.push_back("--gres=gpu:" + gpus());
    }
    Words words = sbatch("shard-%a.log", own, "shard", {std::to_string(flags_.shards)});
    if (drivers.empty()) {
      // A node that has lost its GPU must not fall back on the emulator.
      words.emplace_back(has_gpus ? "--driver=system" : "--driver=emulator");
    }
    if (has_gpus && run_.execution.devices.empty()) {
      words.emplace_back("--device=all");
    }
    return words;
  }

  /// `array` is the job that it waits for, or empty.
  Words merge_job(const std::string& array, bool with_gpu = false) const {
    Words own;
    if (with_gpu) {
      own.push_back(fmt::format("--gres=gpu:{}1", gpus().substr(0, gpus().rfind(':') + 1)));
    }
    if (!array.empty()) {
      // Not afterok: a shard that finds a failure exits 1.
      own.push_back("--dependency=afterany:" + array);
    }
    if (flags_.waits) {
      own.emplace_back("--wait");
    }
    return sbatch("merge.log", own, "merge", {});
  }

  const Path& folder() const { return folder_; }

 private:
  Words sbatch(const char* log, const Words& own, const char* script, const Words& more) const {
    Words words{"sbatch", "--parsable", "--job-name=" + job_name_,
                fmt::format("--output={}/logs/{}", replaced(folder_, "%", "%%"), log)};
    words.insert(words.end(), flags_.sbatch_options.begin(), flags_.sbatch_options.end());
    words.insert(words.end(), own.begin(), own.end());
    words.insert(words.end(), {installed_path("share/kerndiff/slurm") / script,
                               fs::read_symlink("/proc/self/exe"), folder_});
    words.insert(words.end(), more.begin(), more.end());
    words.push_back("--matrix=" + flags_.matrix_file);
    if (!flags_.baseline.empty()) {
      words.push_back("--baseline=" + flags_.baseline);
    }
    return words;
  }

  const SlurmFlags& flags_;
  Path folder_;
  std::string job_name_;
  RunFlags run_;
};

/// On several clusters sbatch adds ";CLUSTER".
std::string job_in(std::string_view output) {
  return std::string(split(trim(output), ';')[0]);
}

/// The merge needs no GPU, but the partition that the options name may refuse a job without one.
Outcome submit_merge(const Submission& submission, const std::string& array) {
  const auto is_refused = [](const Outcome& outcome) {
    return !outcome.ending.succeeded() && job_in(outcome.out).empty();
  };
  Outcome outcome = run_program({submission.merge_job(array)});
  if (is_refused(outcome) && !submission.gpus().empty()) {
    outcome = run_program({submission.merge_job(array, true)});
  }
  if (is_refused(outcome)) {
    throw Error(
        "the merge job was refused: sbatch {}: {}\n  When the shards have ended, run "
        "`kerndiff merge` on the folders in {}",
        describe(outcome.ending), trim(outcome.err), (submission.folder() / "shards").string());
  }
  return outcome;
}

int wait_for_merge(const Submission& submission, const std::string& array) {
  const Path log = submission.folder() / "logs/merge.log";
  fs::remove(log);
  const Outcome outcome = submit_merge(submission, array);
  if (!fs::exists(log)) {
    throw Error("the merge job did not run: sbatch {}: {}", describe(outcome.ending),
                trim(outcome.err));
  }
  const std::string text = read_file(log);
  for (const std::string_view line : split(trim(text), '\n')) {
    fmt::print("{}\n", printable(line));
  }
  const bool has_verdict = outcome.ending.kind == Ending::Kind::exited &&
                           outcome.ending.code <= 1 &&
                           fs::exists(log.parent_path().parent_path() / results_name);
  return has_verdict ? outcome.ending.code : static_cast<int>(ExitStatus::broken);
}

int slurm_command(const SlurmFlags& flags) {
  const Submission submission(flags);
  submission.check_folder();
  const std::vector<unsigned> tasks = submission.missing_shards();
  if (flags.dry_run) {
    if (!tasks.empty()) {
      fmt::print("{}\n", printable(command_line(submission.array_job(tasks))));
    }
    fmt::print("{}\n", printable(command_line(submission.merge_job(tasks.empty() ? "" : "JOB"))));
    return 0;
  }
  const Path& folder = submission.folder();
  fs::create_directories(folder / "logs");
  const std::string array = tasks.empty() ? "" : job_in(output_of(submission.array_job(tasks)));
  fs::create_directories(folder / "shards");
  fmt::print("{}\n", array.empty() ? "Every shard is there"
                                   : fmt::format("Job {} runs shards {} of {}", array,
                                                 spell_array(tasks), flags.shards));
  std::fflush(stdout);
  if (flags.waits) {
    return wait_for_merge(submission, array);
  }
  fmt::print("Job {} merges them into {}\n", job_in(submit_merge(submission, array).out),
             printable(folder.string()));
  return 0;
}

}  // namespace

Action declare_slurm(CLI::App& command) {
  const auto flags = std::make_shared<SlurmFlags>();
  add_text(command, "--matrix", "FILE", flags->matrix_file, "The matrix file")->required();
  add_text(command, "--out", "DIR", flags->out, "A folder that all nodes share")->required();
  command.add_option("--shards", flags->shards, "How many tasks")
      ->required()
      ->check(CLI::Range(1U, most_shards).description(""));
  add_text(command, "--baseline", "DIR", flags->baseline, "In place of the matrix file's");
  add_text(command, "--gpus", "[TYPE:]N", flags->gpus,
           "GPUs for each task (default: 1 if the matrix names a driver that needs one)");
  add_set(command, "--sbatch", flags->sbatch_options,
          "One more option for sbatch: --sbatch=--time=60")
      ->type_name("OPTION");
  command.add_flag("--resubmit", flags->resubmit, "Submit only the shards that --out still lacks");
  command.add_flag("--wait", flags->waits, "Wait for the merge job, and exit as it does");
  command.add_flag("--dry-run", flags->dry_run, "Print the sbatch commands, and submit nothing");
  return [flags] { return slurm_command(*flags); };
}

}  // namespace kerndiff
