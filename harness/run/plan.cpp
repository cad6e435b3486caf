#include "harness/run/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "harness/case/replay.hpp"

namespace kerndiff {
namespace {

template <class Value>
struct Scope {
  std::vector<Value> values;
  /// False if the flags left none of the case's own list. The values are then the flags'.
  bool applies = true;
};

template <class Value>
Scope<Value> narrow(const std::vector<Value>& own, const std::vector<Value>& asked,
                    const Value& fallback) {
  if (own.empty() || asked.empty()) {
    return {!own.empty() ? own : !asked.empty() ? asked : std::vector{fallback}};
  }
  std::vector<Value> common = own;
  std::erase_if(common, [&](const Value& value) { return std::ranges::count(asked, value) == 0; });
  return common.empty() ? Scope<Value>{asked, false} : Scope<Value>{common};
}

/// One job for each target of a case, with the drivers that share it. They do not all share every
/// target, because each has its own default arch.
std::vector<Job> targets_of(const Matrix& matrix, const Case& test_case) {
  std::vector<Job> jobs;
  const Scope routes = narrow(test_case.routes, matrix.routes, Route::ptx);
  for (std::size_t driver = 0; driver < matrix.drivers.size(); ++driver) {
    const Scope archs = narrow(
        test_case.archs, matrix.archs,
        matrix.default_arch.empty() ? matrix.drivers[driver].default_arch() : matrix.default_arch);
    const std::string skip_reason = !archs.applies    ? "the case is for other archs"
                                    : !routes.applies ? "the case is for other routes"
                                                      : "";
    for (const std::string& arch : archs.values) {
      for (const Route route : routes.values) {
        const Target target{arch, route};
        const auto found = std::ranges::find(jobs, target, &Job::target);
        (found != jobs.end() ? *found
                             : jobs.emplace_back(Job{.target = target, .skip_reason = skip_reason}))
            .drivers.push_back(driver);
      }
    }
  }
  return jobs;
}

std::vector<std::string> repeat_command(const Matrix& matrix, const Job& job,
                                        const ResultKey& key) {
  const Toolkit& toolkit = matrix.toolkits[job.toolkit];
  const std::string& selector = matrix.cases[job.test_case].selector;
  std::vector<std::string> words{
      "kerndiff",
      "run",
      selector.starts_with('-') ? "./" + selector : selector,
      "--toolkit",
      toolkit.origin == Origin::path ? toolkit.root.string() : key.toolkit,
      "--driver",
      key.driver,
      "--arch",
      key.arch,
      "--route",
      std::string(name_of(key.route))};
  if (matrix.depth != Depth::quick) {
    words.insert(words.end(), {"--depth", std::string(name_of(matrix.depth))});
  }
  if (const Sweep* sweep = matrix.cases[job.test_case].sweep.get()) {
    for (const std::vector<ValueRange>& ranges : sweep->replay) {
      words.push_back("--input=" + spell_ranges(sweep->operands, ranges));
    }
  }
  if (matrix.timeout_seconds != default_timeout_seconds) {
    words.insert(words.end(), {"--timeout", fmt::to_string(matrix.timeout_seconds)});
  }
  if (matrix.compile_mebibytes != default_compile_mebibytes) {
    words.insert(words.end(), {"--compile-memory", fmt::to_string(matrix.compile_mebibytes)});
  }
  return words;
}

}  // namespace

std::vector<Job> plan_jobs(const Matrix& matrix) {
  std::vector<Job> jobs;
  for (std::size_t test_case = 0; test_case < matrix.cases.size(); ++test_case) {
    for (Job& job : targets_of(matrix, matrix.cases[test_case])) {
      job.test_case = test_case;
      for (job.toolkit = 0; job.toolkit < matrix.toolkits.size(); ++job.toolkit) {
        const Sweep* sweep = matrix.cases[test_case].sweep.get();
        std::string& skip_reason = jobs.emplace_back(job).skip_reason;
        if (skip_reason.empty() && sweep != nullptr &&
            matrix.toolkits[job.toolkit].version.parts < sweep->from) {
          skip_reason = "the function came with a later toolkit";
        }
      }
    }
  }
  return jobs;
}

std::vector<std::size_t> schedule(const std::vector<Job>& jobs, std::size_t width) {
  std::vector<std::size_t> order(jobs.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::size_t index) {
    return std::tuple(jobs[index].test_case / width, jobs[index].toolkit, index);
  });
  return order;
}

Result blank_result(const Matrix& matrix, const Job& job, std::size_t driver) {
  const Case& test_case = matrix.cases[job.test_case];
  const ResultKey key{.case_name = test_case.name,
                      .toolkit = matrix.toolkits[job.toolkit].version.text(),
                      .driver = matrix.drivers[driver].name,
                      .device = matrix.drivers[driver].device.name,
                      .arch = job.target.arch,
                      .route = job.target.route};
  return {.key = key,
          .depth = matrix.depth,
          .case_hash = test_case.hash,
          .repeat = repeat_command(matrix, job, key),
          .parameters = test_case.parameters};
}

}  // namespace kerndiff
