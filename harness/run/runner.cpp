#include "harness/run/runner.hpp"

#include <atomic>
#include <deque>

#include "harness/execute/pipeline.hpp"
#include "harness/support/error.hpp"
#include "harness/support/parallel.hpp"
#include "harness/sweep/runner.hpp"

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
void for_each_job(const Matrix& matrix, std::span<const Job> jobs, unsigned threads,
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

Ran run_job(const Matrix& matrix, const Job& job, const Supplier& supplier,
            ReferenceCache& references, std::deque<DevicePool>& devices) {
  std::optional<Pipeline> pipeline;
  Ran ran;
  if (job.skip_reason.empty()) {
    pipeline.emplace(matrix, job, supplier, references);
  }
  for (const std::size_t driver : job.drivers) {
    const std::string& skip_reason = job.skip_reason_on(driver);
    Result& result = ran.results.emplace_back(blank_result(matrix, job, driver));
    if (skip_reason.empty()) {
      result.verdict = run_guarded(*pipeline, devices[driver]);
      result.reference_toolkit += pipeline->fallback_release();
      result.headers = pipeline->compilation().headers;
    } else {
      result.verdict = {Status::skip, skip_reason};
    }
    ran.buffers.push_back(pipeline ? pipeline->take_buffers() : SavedBuffers{});
  }
  if (pipeline) {
    ran.code = pipeline->compilation();
  }
  return ran;
}

}  // namespace

void rehearse_matrix(const Matrix& matrix, const Supplier& supplier, unsigned threads) {
  const std::vector<Job> jobs = plan_jobs(matrix);
  for_each_job(matrix, jobs, threads, [&](std::size_t job, ReferenceCache& references) {
    if (jobs[job].skip_reason.empty()) {
      Pipeline(matrix, jobs[job], supplier, references).rehearse();
    }
  });
}

void run_jobs(const Matrix& matrix, std::span<const Job> jobs, const Supplier& supplier,
              unsigned threads, const RunListener& listener) {
  {
    std::deque<DevicePool> devices;
    for (const Driver& driver : matrix.drivers) {
      devices.emplace_back(driver, threads);
    }
    for_each_job(matrix, jobs, threads, [&](std::size_t job, ReferenceCache& references) {
      if (!matrix.cases[jobs[job].test_case].sweep) {
        listener.finished(job, run_job(matrix, jobs[job], supplier, references, devices));
      }
    });
  }
  run_sweeps(matrix, jobs, supplier, threads, listener);
}

std::vector<Ran> run_matrix(const Matrix& matrix, const Supplier& supplier, unsigned threads) {
  const std::vector<Job> jobs = plan_jobs(matrix);
  std::vector<Ran> all(jobs.size());
  run_jobs(matrix, jobs, supplier, threads,
           {[&](std::size_t job, Ran ran) { all[job] = std::move(ran); }});
  return all;
}

}  // namespace kerndiff
