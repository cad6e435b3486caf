#include "harness/run/runner.hpp"

#include <algorithm>
#include <atomic>
#include <map>

#include "harness/execute/assembly.hpp"
#include "harness/support/file_digest.hpp"
#include "harness/support/parallel.hpp"
#include "harness/sweep/sweep.hpp"

namespace kerndiff {
namespace {

/// Those on which the run compiles the case.
std::vector<Route> routes_of(const Matrix& matrix, const Case& test_case) {
  std::vector<Route> routes = test_case.routes.empty() ? matrix.routes : test_case.routes;
  std::erase_if(routes, [&](Route route) {
    return !matrix.routes.empty() && std::ranges::count(matrix.routes, route) == 0;
  });
  return test_case.routes.empty() && routes.empty() ? std::vector{Route::ptx} : routes;
}

/// Whether some PTX goes to a toolkit's ptxas.
bool assembles_anything(const Matrix& matrix) {
  std::vector<DeviceDescription> devices;
  std::ranges::transform(matrix.drivers, std::back_inserter(devices), &Driver::device);
  if (devices.empty()) {
    devices.push_back({.is_emulator = true});
  }
  return std::ranges::any_of(matrix.cases, [&](const Case& test_case) {
    return std::ranges::count(routes_of(matrix, test_case), Route::ptx) > 0 &&
           std::ranges::any_of(devices, [&](const DeviceDescription& device) {
             return assembler_of(test_case, Route::ptx, device) == Assembler::toolkit;
           });
  });
}

std::vector<CaseRun> run_job(Executor& executor, const Matrix& matrix, const Job& job) {
  const Case& test_case = matrix.cases[job.test_case];
  std::vector<CaseRun> runs;
  for (const std::size_t driver : job.drivers) {
    const Setting setting = setting_of(matrix, job, driver);
    const std::string& skip_reason = job.skip_reason_on(driver);
    runs.push_back(skip_reason.empty() ? executor.run(test_case, setting)
                                       : not_run(test_case, setting, {Status::skip, skip_reason}));
  }
  return runs;
}

SweepRequest sweep_request(const Matrix& matrix, std::span<const Job> row) {
  SweepRequest request{&matrix.cases[row[0].test_case]};
  for (const Job& job : row) {
    std::vector<SweepRequest::Cell>& cells = request.cells.emplace_back();
    for (const std::size_t driver : job.drivers) {
      cells.push_back({setting_of(matrix, job, driver), job.skip_reason_on(driver)});
    }
  }
  return request;
}

}  // namespace

void check_matrix(Executor& executor, const Matrix& matrix) {
  std::ranges::for_each(matrix.cases, check_references);
  for (const Toolkit& toolkit : matrix.toolkits) {
    Setting setting{toolkit};
    executor.compilers().of(toolkit);
    for (const Case& test_case : matrix.cases) {
      for (const Route route : routes_of(matrix, test_case)) {
        setting.target.route = route;
        executor.check(test_case, setting);
      }
    }
  }
}

std::vector<ToolkitRecord> record_toolkits(Executor& executor, const Matrix& matrix) {
  const bool assembles = assembles_anything(matrix);
  std::vector<ToolkitRecord> records;
  for (const Toolkit& toolkit : matrix.toolkits) {
    const Compiler& compiler = executor.compilers().of(toolkit);
    if (assembles) {
      compiler.has_linker();  // This loads nvJitLink now, so that the record has its hash.
    }
    records.push_back({toolkit.version.text(),
                       std::string(name_of(toolkit.origin)),
                       compiler.loaded_files(),
                       {toolkit.include_folders.begin(), toolkit.include_folders.end()}});
    for (const std::string& file : records.back().loaded_files) {
      records.back().file_hashes[file] = file_digest(file);
    }
  }
  return records;
}

void for_each_job(Executor& executor, const Matrix& matrix, std::span<const Job> jobs,
                  const std::function<void(std::size_t)>& work) {
  std::map<Job::Subject, std::atomic<std::size_t>> jobs_left;
  std::map<std::string, std::atomic<std::size_t>> users_of_code;
  const auto code_of = [&](const Job& job) {
    return code_prefix(matrix.cases[job.test_case], setting_of(matrix, job, job.drivers[0]));
  };
  for (const Job& job : jobs) {
    ++jobs_left[job.subject()];
    ++users_of_code[code_of(job)];
  }
  const std::vector<std::size_t> order = schedule(jobs, std::size_t{2} * executor.threads());
  parallel_for(order.size(), executor.threads(), [&](std::size_t turn) {
    work(order[turn]);
    const Job& job = jobs[order[turn]];
    const Setting setting = setting_of(matrix, job, job.drivers[0]);
    if (--users_of_code.at(code_of(job)) == 0) {
      executor.forget_code(matrix.cases[job.test_case], setting);
    }
    if (--jobs_left.at(job.subject()) == 0) {
      executor.forget(matrix.cases[job.test_case], setting);
    }
  });
  executor.reset();
}

void run_jobs(Executor& executor, const Matrix& matrix, std::span<const Job> jobs,
              const RunListener& listener) {
  const auto is_sweep = [&](const Job& job) {
    return matrix.cases[job.test_case].sweep != nullptr;
  };
  for_each_job(executor, matrix, jobs, [&](std::size_t job) {
    if (!is_sweep(jobs[job])) {
      listener.finished(job, run_job(executor, matrix, jobs[job]));
    }
  });

  std::vector<std::span<const Job>> rows;
  for (std::span rest = jobs; !rest.empty();) {
    const std::span row = first_row(rest);
    if (is_sweep(row[0])) {
      rows.push_back(row);
    }
    rest = rest.subspan(row.size());
  }
  const auto finished = [&](std::size_t sweep, std::size_t toolkit, std::vector<CaseRun> runs) {
    listener.finished(&rows[sweep][toolkit] - jobs.data(), std::move(runs));
  };
  run_sweeps(executor,
             {.count = rows.size(),
              .most_toolkits = matrix.toolkits.size(),
              .request = [&](std::size_t sweep) { return sweep_request(matrix, rows[sweep]); },
              .finished = finished,
              .advanced = listener.advanced,
              .checkpoints = listener.checkpoints});
}

CaseRun run_afresh(Executor& executor, const Case& test_case, const Setting& setting) {
  check_references(test_case);
  executor.reset();
  try {
    executor.check(test_case, setting);
    if (const std::string reason =
            why_not_applicable(test_case, setting.toolkit, setting.option_set);
        !reason.empty()) {
      return not_run(test_case, setting, {Status::skip, reason});
    }
    return test_case.sweep ? run_sweep(executor, test_case, {&setting, 1}).at(0)
                           : executor.run(test_case, setting);
  } catch (const BrokenToolkit& error) {
    return not_run(test_case, setting, {Status::error, error.what()});
  }
}

}  // namespace kerndiff
