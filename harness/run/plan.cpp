#include "harness/run/plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>
#include <tuple>

#include "harness/case/source.hpp"
#include "harness/case/tables/replay.hpp"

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

std::vector<std::string> repeat_command(const Matrix& matrix, const Job& job, std::size_t driver,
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
  if (const std::vector<int>& ordinals = matrix.drivers[driver].ordinals; ordinals[0] != 0) {
    words.insert(words.end(), {"--device", std::to_string(ordinals[0])});
  }
  const auto set = std::ranges::find(matrix.option_sets, key.option_set, &OptionSet::name);
  if (set != matrix.option_sets.end()) {
    for (const std::string& option : set->options) {
      words.insert(words.end(), {"--option-set", set->name + '=' + option});
    }
  }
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

std::string why_not_applicable(const Case& test_case, const Toolkit& toolkit) {
  if (test_case.sweep && toolkit.version.parts < test_case.sweep->from) {
    return "the function came with a later toolkit";
  }
  if (toolkit.version.parts < test_case.since) {
    return fmt::format("the case needs toolkit {} or later", Version{test_case.since}.text());
  }
  const bool has_own_set = test_case.option_set != default_option_set;
  return has_own_set && test_case.source().language != Language::cuda
             ? "option sets are for .cu sources"
             : "";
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

}  // namespace

void find_toolkit_archs(Matrix& matrix) {
  const auto is_gpu = [](const Driver& driver) { return !driver.device.is_emulator; };
  if (matrix.archs.empty() && matrix.default_arch.empty() &&
      std::ranges::any_of(matrix.drivers, is_gpu)) {
    for (const Toolkit& toolkit : matrix.toolkits) {
      matrix.toolkit_archs.push_back(Compiler(toolkit).archs());
    }
  }
}

std::vector<Job> plan_jobs(const Matrix& matrix) {
  std::vector<Job> jobs;
  for (std::size_t test_case = 0; test_case < matrix.cases.size(); ++test_case) {
    if (!matrix.shard.holds(matrix.cases[test_case].name)) {
      continue;
    }
    for (const PlannedRow& row : plan_rows(matrix, matrix.cases[test_case])) {
      for (const std::size_t toolkit : row.toolkits) {
        Job& job = jobs.emplace_back(row.job);
        job.test_case = test_case;
        job.toolkit = toolkit;
        if (job.skip_reason.empty()) {
          job.skip_reason =
              why_not_applicable(matrix.cases[test_case], matrix.toolkits[job.toolkit]);
        }
        if (job.skip_reason.empty()) {
          exclude(matrix, job);
        }
      }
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
    const bool is_new = jobs[index].test_case != jobs[index - 1].test_case;
    cases_before[index] = cases_before[index - 1] + (is_new ? 1 : 0);
  }
  std::ranges::sort(order, {}, [&](std::size_t index) {
    return std::tuple(cases_before[index] / width, jobs[index].toolkit, index);
  });
  return order;
}

ResultKey key_of(const Matrix& matrix, const Job& job, std::size_t driver) {
  return {.case_name = matrix.cases[job.test_case].name,
          .toolkit = matrix.toolkits[job.toolkit].version.text(),
          .driver = matrix.drivers[driver].name,
          .device = matrix.drivers[driver].device.name,
          .arch = job.target.arch,
          .route = job.target.route,
          .option_set = matrix.cases[job.test_case].option_set};
}

Result blank_result(const Matrix& matrix, const Job& job, std::size_t driver) {
  const Case& test_case = matrix.cases[job.test_case];
  const ResultKey key = key_of(matrix, job, driver);
  Result result{.key = key,
                .depth = matrix.depth,
                .case_hash = test_case.hash,
                .repeat = repeat_command(matrix, job, driver, key),
                .parameters = test_case.parameters,
                .reference_toolkit = test_case.reference_toolkit};
  for (const BufferSpec& argument : test_case.buffers) {
    const auto* generator = std::get_if<Generator>(&argument.input);
    if (generator != nullptr && generator->kind >= Generator::Kind::uniform) {
      result.seeds[argument.name] = generator->seed;
    }
  }
  return result;
}

}  // namespace kerndiff
