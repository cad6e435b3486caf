#include "harness/run/campaign.hpp"

#include <map>

#include "harness/judge/fault.hpp"
#include "harness/results/known_bug.hpp"
#include "harness/support/interrupt.hpp"
#include "harness/support/parallel.hpp"

namespace kerndiff {
namespace {

bool is_unconfirmed(const Result& result, unsigned retries) {
  return result.is_unexpected() && !result.is_flaky() && result.reruns.size() < retries;
}

bool hides_messages(const Verdict& verdict) {
  return verdict.status == Status::pass && verdict.error && verdict.diagnostics.size() > 1;
}

Rerun rerun_of(const Verdict& first, const Verdict& again) {
  // That kerndiff itself failed says nothing about the first try.
  const bool differs = again.status != Status::error && !recurs(fault_of(first), fault_of(again));
  return {again.status, again.reason, differs};
}

bool wants_passing_code(const Result& result) {
  return is_failure(result.verdict.status) && !result.passing_code &&
         std::ranges::any_of(result.artifacts,
                             [](const auto& one) { return one.ends_with(".ptx"); });
}

/// An older one if there is any, since that shows what came in with the failure.
const Result* nearest_pass(std::span<const Result* const> row, std::size_t position) {
  const auto passes = [](const Result* one) { return one->verdict.status == Status::pass; };
  const std::span older = row.first(position);
  if (const auto found = std::find_if(older.rbegin(), older.rend(), passes);
      found != older.rend()) {
    return *found;
  }
  const auto found = std::ranges::find_if(row, passes);
  return found == row.end() ? nullptr : *found;
}

}  // namespace

ResultSource results_from(Executor& executor, const Matrix& matrix) {
  const auto run = [&](std::span<const Job> jobs, const RunListener& listener) {
    run_jobs(executor, matrix, jobs, listener);
  };
  const auto ptx_of = [&](const Job& job) {
    const Setting setting = setting_of(matrix, job, job.drivers[0]);
    std::string ptx = executor.compile(matrix.cases[job.test_case], setting).ptx;
    executor.forget_code(matrix.cases[job.test_case], setting);
    return ptx;
  };
  const auto measure = [&](const Job& job, bool launches) {
    const Case& test_case = matrix.cases[job.test_case];
    std::vector<Measurements> all;
    for (const std::size_t driver : job.drivers) {
      all.push_back(
          job.skip_reason_on(driver).empty()
              ? executor.measure_again(test_case, setting_of(matrix, job, driver), launches)
              : Measurements{});
    }
    executor.forget_code(test_case, setting_of(matrix, job, job.drivers[0]));
    return all;
  };
  return {run, ptx_of, measure};
}

Campaign::Campaign(const Matrix& matrix, ResultSource source, const OutputFolder& folder,
                   Journal& journal, std::vector<Result>& results, Settings settings)
    : matrix_(matrix),
      source_(std::move(source)),
      folder_(folder),
      journal_(journal),
      results_(results),
      settings_(std::move(settings)),
      jobs_(plan_jobs(matrix)) {
  for (const Job& job : jobs_) {
    starts_.push_back(results_.size());
    for (const std::size_t driver : job.drivers) {
      results_.push_back({key_of(matrix, job, driver)});
    }
  }
  is_there_.resize(results_.size());
  adopt(journal.take_earlier());
}

void Campaign::adopt(std::vector<Result> earlier) {
  std::map<ResultKey, Result*> latest;
  for (Result& result : earlier) {
    latest[result.key] = &result;
  }
  for (std::size_t position = 0; position < results_.size(); ++position) {
    const auto found = latest.find(results_[position].key);
    // An error may have come of the very thing that stopped the run.
    if (found != latest.end() && found->second->verdict.status != Status::error) {
      results_[position] = std::move(*found->second);
      results_[position].known.clear();
      results_[position].stale.clear();
      is_there_[position] = true;
    }
  }
}

std::span<Result> Campaign::results_of(std::size_t job) const {
  return std::span(results_).subspan(starts_[job], jobs_[job].drivers.size());
}

std::size_t Campaign::job_of(const Result* result) const {
  return std::ranges::upper_bound(starts_, std::size_t(result - results_.data())) -
         starts_.begin() - 1;
}

std::vector<std::size_t> Campaign::missing_jobs() const {
  std::vector<std::size_t> missing;
  for (std::size_t first = 0, end = 0; first < jobs_.size(); first = end) {
    // A sweep's drift comes of its toolkits running side by side.
    const bool is_sweep = matrix_.cases[jobs_[first].test_case].sweep != nullptr;
    end = first + (is_sweep ? first_row(std::span(jobs_).subspan(first)).size() : 1);
    const auto from = is_there_.begin() + static_cast<std::ptrdiff_t>(starts_[first]);
    const auto to = from + static_cast<std::ptrdiff_t>((end - first) * jobs_[first].drivers.size());
    if (std::count(from, to, false) > 0) {
      for (std::size_t job = first; job < end; ++job) {
        missing.push_back(job);
      }
    }
  }
  return missing;
}

std::size_t Campaign::count_missing() const {
  std::size_t count = 0;
  for (const std::size_t job : missing_jobs()) {
    count += jobs_[job].drivers.size();
  }
  return count;
}

void Campaign::run(const std::vector<std::size_t>& jobs, const char* round,
                   const Listener& listener, const Take& take) {
  std::vector<Job> chosen;
  std::ranges::transform(jobs, std::back_inserter(chosen), [&](auto job) { return jobs_[job]; });
  const auto finished = [&](std::size_t position, std::vector<CaseRun> runs) {
    // The signal may be what ended this job.
    throw_if_interrupted();
    take(jobs[position], std::move(runs));
  };
  const auto advanced = [&](const SweepProgress& progress) {
    const std::lock_guard lock(listening_);
    listener.advanced(progress);
  };
  source_.run(chosen, {finished, advanced, folder_.checkpoints_path() / round});
}

void Campaign::record(Result result, const Verdict& latest, const Listener& listener) {
  result.passing_code.reset();  // It may still lie in the baseline's folder.
  // A scheduler kills a run's processes one by one, and this one may be next.
  if (!latest.error || !is_killed(*latest.error)) {
    journal_.add(result);
  }
  const std::lock_guard lock(listening_);
  listener.finished(result);
}

void Campaign::add_evidence(const Case& test_case, CaseRun& run) const {
  Result& result = run.result;
  result.known_bug = describe_known_bug(result, test_case, run.code.ptx, settings_.known_bugs);
  const bool is_telling = needs_a_look(result.verdict.status);
  if (is_telling || hides_messages(result.verdict) || settings_.keeps_all_code) {
    result.artifacts = folder_.keep_artifacts(result.key, run.code);
  }
  if (is_telling || (result.coverage && !result.coverage->lines_never_run.empty())) {
    result.sources = folder_.keep_sources(test_case);
  }
  result.buffers = folder_.keep_buffers(result.key, run.buffers);
}

void Campaign::run_missing(const Listener& listener) {
  run(missing_jobs(), "first", listener, [&](std::size_t job, std::vector<CaseRun> runs) {
    for (std::size_t driver = 0; driver < runs.size(); ++driver) {
      add_evidence(matrix_.cases[jobs_[job].test_case], runs[driver]);
      const Result& result = results_of(job)[driver] = std::move(runs[driver].result);
      record(result, result.verdict, listener);
    }
  });
  is_there_.assign(is_there_.size(), true);
}

std::size_t Campaign::count_unconfirmed(unsigned retries) const {
  return std::ranges::count_if(results_,
                               [&](const Result& one) { return is_unconfirmed(one, retries); });
}

void Campaign::rerun_unconfirmed(unsigned retries, const Listener& listener) {
  const auto is_due = [&](const Result& one) { return is_unconfirmed(one, retries); };
  std::vector<std::size_t> due;
  for (std::size_t job = 0; job < jobs_.size(); ++job) {
    if (std::ranges::any_of(results_of(job), is_due)) {
      due.push_back(job);
    }
  }
  run(due, "again", listener, [&](std::size_t job, const std::vector<CaseRun>& runs) {
    for (std::size_t driver = 0; driver < runs.size(); ++driver) {
      if (Result& result = results_of(job)[driver]; is_due(result)) {
        const Verdict& again = runs[driver].result.verdict;
        result.reruns.push_back(rerun_of(result.verdict, again));
        record(result, again, listener);
      }
    }
  });
}

std::size_t Campaign::measure_again(std::span<const Doubt> doubts) {
  std::map<std::size_t, bool> launches;
  for (const auto& [result, measure] : doubts) {
    launches[job_of(result)] |= traits_of(measure).needs_launch;
  }
  std::vector<std::pair<std::size_t, bool>> due;
  std::ranges::copy_if(launches, std::back_inserter(due),
                       [&](const auto& one) { return measured_again_.insert(one).second; });
  parallel_for(due.size(), settings_.threads, [&](std::size_t index) {
    const auto [job, with_launch] = due[index];
    const std::vector<Measurements> again = source_.measure(jobs_[job], with_launch);
    for (std::size_t driver = 0; driver < again.size(); ++driver) {
      results_of(job)[driver].measurements.add_try(again[driver]);
    }
  });
  return due.size();
}

void Campaign::keep_passing_code() {
  // For each job that passes, the results that fail beside it.
  std::map<std::size_t, std::vector<std::size_t>> wanted;
  for (const std::vector<const Result*>& row : rows_by_toolkit(results_)) {
    for (std::size_t position = 0; position < row.size(); ++position) {
      const Result* pass =
          wants_passing_code(*row[position]) ? nearest_pass(row, position) : nullptr;
      if (pass != nullptr) {
        wanted[job_of(pass)].push_back(row[position] - results_.data());
      }
    }
  }
  const std::vector list(wanted.begin(), wanted.end());
  parallel_for(list.size(), settings_.threads, [&](std::size_t index) {
    const auto& [job, failures] = list[index];
    if (const std::string ptx = source_.ptx_of(jobs_[job]); !ptx.empty()) {
      const PassingCode kept = folder_.keep_passing_code(results_of(job)[0].key, ptx);
      std::ranges::for_each(failures,
                            [&](std::size_t failure) { results_[failure].passing_code = kept; });
    }
  });
}

}  // namespace kerndiff
