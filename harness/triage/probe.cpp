#include "harness/triage/probe.hpp"

#include "harness/execute/live_supplier.hpp"
#include "harness/run/runner.hpp"

namespace kerndiff {

Matrix row_of(const Matrix& whole, Case test_case, const Target& target) {
  test_case.archs = {target.arch};
  test_case.routes = {target.route};
  return {.cases = {std::move(test_case)},
          .depth = whole.depth,
          .timeout_seconds = whole.timeout_seconds,
          .compile_mebibytes = whole.compile_mebibytes,
          .option_sets = whole.option_sets};
}

Probe probe_row(Matrix row, const Toolkit& toolkit, const Driver& driver, unsigned threads) {
  row.toolkits = {toolkit};
  row.drivers = {driver};
  try {
    Ran ran = std::move(run_matrix(row, LiveSupplier(row), threads).at(0));
    return {toolkit, driver, std::move(ran.results.at(0)), ran.code.value_or(Compilation{})};
  } catch (const BrokenToolkit& error) {
    Probe probe{toolkit, driver, blank_result(row, plan_jobs(row).at(0), 0)};
    probe.result.verdict = {Status::error, error.what()};
    return probe;
  }
}

}  // namespace kerndiff
