#include "harness/run/runner.hpp"

#include <algorithm>
#include <atomic>
#include <mutex>

#include "harness/run/pipeline.hpp"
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
Verdict run_guarded(Pipeline& pipeline, const Driver& driver, Device& device) {
  try {
    return pipeline.run_on(driver, device);
  } catch (const Error& error) {
    return {Status::error, error.what()};
  }
}

std::vector<Result> run_job(const Matrix& matrix, const Job& job, const Compiler& compiler,
                            ReferenceCache& references, std::vector<Device>& devices,
                            const OutputFolder& folder) {
  std::optional<Pipeline> pipeline;
  if (job.skip_reason.empty()) {
    pipeline.emplace(matrix, job, compiler, references);
  }
  std::vector<Result> results;
  for (const std::size_t driver : job.drivers) {
    Result& result = results.emplace_back(blank_result(matrix, job, driver));
    result.verdict = pipeline ? run_guarded(*pipeline, matrix.drivers[driver], devices[driver])
                              : Verdict{Status::skip, job.skip_reason};
    if (result.verdict.status != Status::pass && result.verdict.status != Status::skip) {
      result.artifacts = folder.keep_artifacts(result.key, pipeline->compilation());
    }
  }
  return results;
}

}  // namespace

Runner::Runner(const Matrix& matrix) : matrix_(matrix), jobs_(plan_jobs(matrix)) {
  std::ranges::for_each(matrix.cases, check_references);
  for (const Toolkit& toolkit : matrix.toolkits) {
    compilers_.emplace_back(toolkit);
  }
}

std::size_t Runner::result_count() const {
  std::size_t count = 0;
  for (const Job& job : jobs_) {
    count += job.drivers.size();
  }
  return count;
}

std::vector<Result> Runner::run(unsigned threads, const OutputFolder& folder,
                                const Listener& listener) const {
  std::vector<CaseState> cases(matrix_.cases.size());
  for (const Job& job : jobs_) {
    ++cases[job.test_case].jobs_left;
  }
  std::vector<std::vector<Device>> devices(threads);
  for (std::vector<Device>& own : devices) {
    for (const Driver& driver : matrix_.drivers) {
      own.push_back(driver.make_device());
    }
  }

  const std::vector<std::size_t> order = schedule(jobs_, std::size_t{2} * threads);
  std::vector<std::vector<Result>> by_job(jobs_.size());
  std::mutex listening;
  parallel_for(order.size(), threads, [&](std::size_t turn, unsigned thread) {
    const Job& job = jobs_[order[turn]];
    CaseState& state = cases[job.test_case];
    std::vector<Result>& results = by_job[order[turn]];
    results =
        run_job(matrix_, job, compilers_[job.toolkit], state.references, devices[thread], folder);
    if (--state.jobs_left == 0) {
      state.references.clear();
    }
    const std::lock_guard lock(listening);
    std::ranges::for_each(results, listener);
  });

  std::vector<Result> all;
  for (std::vector<Result>& results : by_job) {
    std::ranges::move(results, std::back_inserter(all));
  }
  return all;
}

}  // namespace kerndiff
