#include "harness/run/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "harness/case/source.hpp"
#include "harness/execute/executor.hpp"
#include "harness/model/sweep.hpp"

namespace kerndiff {
namespace {

template <class Value>
struct Narrowed {
  std::vector<Value> values;
  /// False if the flags left none of the case's own list. The values are then the flags'.
  bool applies = true;
};

template <class Value>
Narrowed<Value> narrow(const std::vector<Value>& own, const std::vector<Value>& asked,
                       const std::vector<Value>& fallback) {
  if (own.empty() || asked.empty()) {
    return {!own.empty() ? own : !asked.empty() ? asked : fallback};
  }
  std::vector<Value> common = own;
  std::erase_if(common, [&](const Value& value) { return std::ranges::count(asked, value) == 0; });
  return common.empty() ? Narrowed<Value>{asked, false} : Narrowed<Value>{common};
}

/// Where neither the case nor the run names the archs.
std::vector<std::string> default_archs(const Matrix& matrix, const Case& test_case,
                                       const Driver& driver, std::size_t toolkit, Route route) {
  std::vector<std::string> archs = test_case.extra_archs;
  const std::string own = !matrix.default_arch.empty() ? matrix.default_arch
                          : matrix.toolkit_archs.empty()
                              ? driver.default_arch()
                              : driver.default_arch(matrix.toolkit_archs[toolkit], route);
  std::erase(archs, own);
  archs.insert(archs.begin(), own);
  return archs;
}

/// One case and target, with the toolkits and the drivers that share them.
struct PlannedRow {
  Job job;
  std::vector<std::size_t> toolkits;
};

/// Those of one driver and toolkit, by arch and then by route.
std::vector<Job> targets_of(const Matrix& matrix, const Case& test_case, std::size_t driver,
                            std::size_t toolkit) {
  std::multimap<std::size_t, Job> by_arch;
  const Narrowed routes = narrow(test_case.routes, matrix.routes, {Route::ptx});
  for (const Route route : routes.values) {
    const Narrowed archs =
        narrow(test_case.archs, matrix.archs,
               default_archs(matrix, test_case, matrix.drivers[driver], toolkit, route));
    const std::string skip_reason = !archs.applies    ? "the case is for other archs"
                                    : !routes.applies ? "the case is for other routes"
                                                      : "";
    for (std::size_t place = 0; place < archs.values.size(); ++place) {
      by_arch.emplace(place, Job{.target = {archs.values[place], route},
                                 .drivers = {driver},
                                 .skip_reason = skip_reason});
    }
  }
  std::vector<Job> jobs;
  for (auto& [place, job] : by_arch) {
    jobs.push_back(std::move(job));
  }
  return jobs;
}

std::vector<PlannedRow> rows_on(const Matrix& matrix, const Case& test_case, std::size_t driver) {
  std::vector<PlannedRow> rows;
  for (std::size_t toolkit = 0; toolkit < matrix.toolkits.size(); ++toolkit) {
    for (const Job& job : targets_of(matrix, test_case, driver, toolkit)) {
      const auto same = std::ranges::find_if(
          rows, [&](const PlannedRow& row) { return row.job.target == job.target; });
      (same != rows.end() ? *same : rows.emplace_back(job)).toolkits.push_back(toolkit);
    }
  }
  return rows;
}

/// Drivers and toolkits do not all share every target, because each pair has its own default arch.
std::vector<PlannedRow> plan_rows(const Matrix& matrix, const Case& test_case) {
  std::vector<PlannedRow> rows;
  for (std::size_t driver = 0; driver < matrix.drivers.size(); ++driver) {
    for (PlannedRow& own : rows_on(matrix, test_case, driver)) {
      const auto same = std::ranges::find_if(rows, [&](const PlannedRow& row) {
        return row.job.target == own.job.target && row.toolkits == own.toolkits;
      });
      if (same == rows.end()) {
        rows.push_back(std::move(own));
      } else {
        same->job.drivers.push_back(driver);
      }
    }
  }
  return rows;
}

void exclude(const Matrix& matrix, Job& job) {
  for (const std::size_t driver : job.drivers) {
    const ResultKey key = key_of(matrix, job, driver);
    const DeviceDescription& device = matrix.drivers[driver].device;
    const std::string release = device.cuda_version == 0 ? "" : device.cuda_release();
    const auto found = std::ranges::find_if(matrix.exclusions, [&](const Exclusion& one) {
      return one.scope.covers(key, matrix.depth, release);
    });
    if (found != matrix.exclusions.end()) {
      job.exclusions[driver] = "excluded: " + found->reason;
    }
  }
  if (job.exclusions.size() == job.drivers.size()) {
    job.skip_reason = job.exclusions.begin()->second;
  }
}

void add_jobs(const Matrix& matrix, Job::Subject subject, std::vector<Job>& jobs) {
  const Case& test_case = matrix.cases[subject.first];
  for (const PlannedRow& row : plan_rows(matrix, test_case)) {
    for (const std::size_t toolkit : row.toolkits) {
      Job& job = jobs.emplace_back(row.job);
      std::tie(job.test_case, job.option_set) = subject;
      job.toolkit = toolkit;
      if (job.skip_reason.empty()) {
        job.skip_reason = why_not_applicable(test_case, matrix.toolkits[toolkit],
                                             matrix.sets_to_run()[job.option_set]);
      }
      if (job.skip_reason.empty()) {
        exclude(matrix, job);
      }
    }
  }
}

}  // namespace

std::span<const OptionSet> Matrix::sets_to_run() const {
  static const std::vector<OptionSet> only_default(1);
  return option_sets.empty() ? only_default : option_sets;
}

std::string why_not_applicable(const Case& test_case, const Toolkit& toolkit,
                               const OptionSet& set) {
  if (test_case.sweep && toolkit.version < test_case.sweep->from) {
    return "the function came with a later toolkit";
  }
  if (toolkit.version < test_case.since) {
    return fmt::format("the case needs toolkit {} or later", test_case.since.text());
  }
  const bool has_own_set = set.name != default_option_set;
  return has_own_set && test_case.source().language != Language::cuda
             ? "option sets are for .cu sources"
             : "";
}

void find_toolkit_archs(Executor& executor, Matrix& matrix) {
  const auto is_gpu = [](const Driver& driver) { return !driver.device.is_emulator; };
  if (matrix.archs.empty() && matrix.default_arch.empty() &&
      std::ranges::any_of(matrix.drivers, is_gpu)) {
    for (const Toolkit& toolkit : matrix.toolkits) {
      matrix.toolkit_archs.push_back(executor.compilers().of(toolkit).archs());
    }
  }
}

std::vector<Job> plan_jobs(const Matrix& matrix) {
  std::vector<Job> jobs;
  for (std::size_t test_case = 0; test_case < matrix.cases.size(); ++test_case) {
    if (!matrix.shard.holds(matrix.cases[test_case].name)) {
      continue;
    }
    for (std::size_t set = 0; set < matrix.sets_to_run().size(); ++set) {
      add_jobs(matrix, {test_case, set}, jobs);
    }
  }
  return jobs;
}

std::span<const Job> first_row(std::span<const Job> jobs) {
  const auto is_in_row = [&](const Job& job) { return job.is_in_row_of(jobs[0]); };
  return {jobs.begin(), std::ranges::find_if_not(jobs, is_in_row)};
}

std::vector<std::size_t> schedule(std::span<const Job> jobs, std::size_t width) {
  std::vector<std::size_t> order(jobs.size());
  std::iota(order.begin(), order.end(), 0);
  // A shard or a resumed run has only some of the cases.
  std::vector<std::size_t> cases_before(jobs.size());
  for (std::size_t index = 1; index < jobs.size(); ++index) {
    const bool is_new = jobs[index].subject() != jobs[index - 1].subject();
    cases_before[index] = cases_before[index - 1] + (is_new ? 1 : 0);
  }
  std::ranges::sort(order, {}, [&](std::size_t index) {
    return std::tuple(cases_before[index] / width, jobs[index].toolkit, index);
  });
  return order;
}

Setting setting_of(const Matrix& matrix, const Job& job, std::size_t driver) {
  return {.toolkit = matrix.toolkits[job.toolkit],
          .driver = matrix.drivers[driver],
          .target = job.target,
          .option_set = matrix.sets_to_run()[job.option_set],
          .limits = {matrix.timeout_seconds, matrix.compile_mebibytes},
          .depth = matrix.depth};
}

ResultKey key_of(const Matrix& matrix, const Job& job, std::size_t driver) {
  return key_of(matrix.cases[job.test_case], setting_of(matrix, job, driver));
}

}  // namespace kerndiff
