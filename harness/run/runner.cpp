#include "harness/run/runner.hpp"

#include <algorithm>
#include <atomic>
#include <deque>
#include <mutex>

#include "harness/run/pipeline.hpp"
#include "harness/run/sweep_runner.hpp"
#include "harness/support/error.hpp"
#include "harness/support/parallel.hpp"

namespace kerndiff {
namespace {

/// What the jobs of one case share, until the last of them is done.
struct CaseState {
  ReferenceCache references;
  std::atomic<std::size_t> jobs_left = 0;
};

/// A failure of kerndiff's own, such as a device without memory, costs one result and not the run.
Verdict run_guarded(Pipeline& pipeline, DevicePool& devices) {
  try {
    return pipeline.run_on(devices);
  } catch (const Error& error) {
    return {Status::error, error.what()};
  }
}

/// Calls `work(job's position, its case's references)` for each job.
void for_each_job(const Matrix& matrix, const std::vector<Job>& jobs, unsigned threads,
                  const std::function<void(std::size_t, ReferenceCache&)>& work) {
  std::vector<CaseState> cases(matrix.cases.size());
  for (const Job& job : jobs) {
    ++cases[job.test_case].jobs_left;
  }
  const std::vector<std::size_t> order = schedule(jobs, std::size_t{2} * threads);
  parallel_for(order.size(), threads, [&](std::size_t turn) {
    CaseState& state = cases[jobs[order[turn]].test_case];
    work(order[turn], state.references);
    if (--state.jobs_left == 0) {
      state.references.clear();
    }
  });
}

std::vector<Result> run_job(const Matrix& matrix, const Job& job, const Supplier& supplier,
                            ReferenceCache& references, std::deque<DevicePool>& devices,
                            const OutputFolder& folder) {
  std::optional<Pipeline> pipeline;
  if (job.skip_reason.empty()) {
    pipeline.emplace(matrix, job, supplier, references);
  }
  std::vector<Result> results;
  for (const std::size_t driver : job.drivers) {
    Result& result = results.emplace_back(blank_result(matrix, job, driver));
    result.verdict =
        pipeline ? run_guarded(*pipeline, devices[driver]) : Verdict{Status::skip, job.skip_reason};
    const Verdict& verdict = result.verdict;
    const bool hides_messages =
        verdict.status == Status::pass && verdict.error && verdict.diagnostics.size() > 1;
    if (needs_a_look(verdict.status) || hides_messages) {
      result.artifacts = folder.keep_artifacts(result.key, pipeline->compilation());
    }
  }
  return results;
}

}  // namespace

std::size_t count_results(const Matrix& matrix) {
  std::size_t count = 0;
  for (const Job& job : plan_jobs(matrix)) {
    count += job.drivers.size();
  }
  return count;
}

void rehearse_matrix(const Matrix& matrix, const Supplier& supplier, unsigned threads) {
  const std::vector<Job> jobs = plan_jobs(matrix);
  for_each_job(matrix, jobs, threads, [&](std::size_t job, ReferenceCache& references) {
    if (jobs[job].skip_reason.empty()) {
      Pipeline(matrix, jobs[job], supplier, references).rehearse();
    }
  });
}

std::vector<Result> run_matrix(const Matrix& matrix, const Supplier& supplier, unsigned threads,
                               const OutputFolder& folder, const RunListener& listener) {
  const std::vector<Job> jobs = plan_jobs(matrix);
  std::vector<std::vector<Result>> by_job(jobs.size());
  std::mutex listening;
  const auto finished = [&](std::size_t job, std::vector<Result> results) {
    by_job[job] = std::move(results);
    const std::lock_guard lock(listening);
    std::ranges::for_each(by_job[job], listener.finished);
  };
  const auto advanced = [&](const SweepProgress& progress) {
    const std::lock_guard lock(listening);
    listener.advanced(progress);
  };
  {
    std::deque<DevicePool> devices;
    for (const Driver& driver : matrix.drivers) {
      devices.emplace_back(driver, threads);
    }
    for_each_job(matrix, jobs, threads, [&](std::size_t job, ReferenceCache& references) {
      if (!matrix.cases[jobs[job].test_case].sweep) {
        finished(job, run_job(matrix, jobs[job], supplier, references, devices, folder));
      }
    });
  }
  run_sweeps(matrix, jobs, supplier, threads, folder, {finished, advanced});

  std::vector<Result> all;
  for (std::vector<Result>& results : by_job) {
    std::ranges::move(results, std::back_inserter(all));
  }
  return all;
}

}  // namespace kerndiff
