#include "harness/run/staged_run.hpp"

#include <fmt/core.h>

#include <atomic>
#include <cereal/types/memory.hpp>

#include "harness/case/array_file.hpp"
#include "harness/model/sweep.hpp"
#include "harness/run/output_folder.hpp"
#include "harness/run/pack.hpp"
#include "harness/run/runner.hpp"
#include "harness/support/file_digest.hpp"
#include "harness/support/stored.hpp"

namespace kerndiff {
namespace {

namespace fs = std::filesystem;

using StoredPlan = std::pair<Matrix, std::vector<ToolkitRecord>>;

constexpr std::string_view plan_file = "staged/plan";
constexpr std::string_view cache_subfolder = "staged/cache";
/// The encoding is private to one build, which is why the folder carries that build.
constexpr std::string_view program_file = "staged/program";

/// The run is finished elsewhere, so its arrays go along. Their paths then start from `folder`.
void take_arrays_along(Matrix& matrix, const Path& folder) {
  for (Case& test_case : matrix.cases) {
    for (ArrayFile* file : array_files_in(test_case)) {
      const Path copy = fmt::format("staged/arrays/{}-{}.npy", file->digest, name_of(file->type));
      if (!fs::exists(folder / copy)) {
        write_file(folder / copy, to_npy(read_array(*file)));
      }
      file->path = copy;
    }
  }
}

StagingCounts prefetch_matrix(Executor& executor, Matrix matrix) {
  matrix.drivers.resize(1);  // The plan has a job only for code that some driver would run.
  std::vector<Job> jobs = plan_jobs(matrix);
  std::erase_if(jobs, [](const Job& job) { return !job.skip_reason.empty(); });
  std::atomic<std::size_t> failed = 0;
  for_each_job(executor, matrix, jobs, [&](std::size_t job) {
    const Case& test_case = matrix.cases[jobs[job].test_case];
    const Setting setting = setting_of(matrix, jobs[job], 0);
    executor.prefetch(test_case, setting);
    failed += executor.compile(test_case, setting).failure ? 1 : 0;
  });
  return {jobs.size(), failed};
}

}  // namespace

StagingCounts stage_run(Matrix matrix, ExecutorOptions options, const Path& folder) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw Error("{} is not empty; a compiled run needs a folder of its own", folder.string());
  }
  const Path destination = resolved_folder(folder);
  const ScratchFolder scratch(destination.parent_path());
  const Path draft = scratch.path() / "draft";
  options.disk = {draft / cache_subfolder};
  Executor executor(std::move(options));
  check_matrix(executor, matrix);
  pack_program(draft);

  matrix.default_arch = portable_arch;
  const StagingCounts counts = prefetch_matrix(executor, matrix);
  take_arrays_along(matrix, draft);
  store_value(draft / plan_file, StoredPlan{matrix, record_toolkits(executor, matrix)});
  write_file(draft / program_file, program_digest());
  fs::rename(draft, destination);
  return counts;
}

StagedRun open_staged_run(const Path& folder) {
  if (!fs::exists(folder / program_file)) {
    throw Error("{} holds no compiled run; `kerndiff run --compile-only` makes one",
                folder.string());
  }
  if (read_file(folder / program_file) != program_digest()) {
    throw Error("{} was compiled by another build of kerndiff; finish it with its own, {}",
                folder.string(), (folder / "bin/kerndiff").string());
  }
  auto [matrix, toolkits] = load_value<StoredPlan>(folder / plan_file);
  for (Case& test_case : matrix.cases) {
    for (ArrayFile* file : array_files_in(test_case)) {
      file->path = folder / file->path;
    }
  }
  return {std::move(matrix), std::move(toolkits), {folder / cache_subfolder, true}};
}

}  // namespace kerndiff
