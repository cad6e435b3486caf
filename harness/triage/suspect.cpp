#include "harness/triage/suspect.hpp"

#include "harness/case/array_file.hpp"
#include "harness/judge/distance.hpp"
#include "harness/judge/fault.hpp"
#include "harness/model/accuracy.hpp"
#include "harness/run/runner.hpp"
#include "harness/support/error.hpp"
#include "harness/sweep/sweep.hpp"

namespace kerndiff {
namespace {

/// Lower is of more interest.
int rank_of(Status status) {
  return is_failure(status) ? 0 : needs_a_look(status) ? 1 : status == Status::pass ? 2 : 3;
}

/// Runs the sweep, and then its worst input alone. A sweep without wrong values only compiles.
void try_sweep(Executor& executor, Suspect& suspect) {
  const Verdict swept = run_afresh(executor, suspect.test_case, suspect.setting).result.verdict;
  if (swept.status == Status::error) {
    // A sweep's kernel is kerndiff's own, so this is the machine's trouble or the reference's.
    throw Error("{}: {}", suspect.test_case.name, swept.reason);
  }
  const auto wrong = std::ranges::find_if(swept.outputs, &Output::mismatches);
  if (swept.status != Status::fail || wrong == swept.outputs.end()) {
    if (is_failure(swept.status) && !fails_to_compile(swept)) {
      throw Error("{}: no one input of this sweep can be named for its {}: {}",
                  suspect.test_case.name, name_of(swept.status), swept.reason);
    }
    suspect.test_case.sweep.reset();
    suspect.verdict = swept;
    return;
  }
  suspect.test_case = as_case(suspect.test_case, *wrong, wrong->worst->index, 1);
  suspect.verdict = executor.judge(suspect.test_case, suspect.setting);
  const auto alone = std::ranges::find(suspect.verdict.outputs, wrong->name, &Output::name);
  if (alone == suspect.verdict.outputs.end() || alone->mismatches == 0 ||
      !same_value(wrong->type, alone->worst->want, wrong->worst->want)) {
    throw Error(
        "{} fails for the input {}, but a case of that input alone does not fail in the same way "
        "against the host build; `run --input` repeats it",
        suspect.test_case.name, wrong->accuracy->input_of_worst);
  }
}

/// What ptxas does to the ptx route's code is easier to examine and to report on the cubin route,
/// where it needs no driver.
void follow_to_ptxas(Executor& executor, Suspect& suspect) {
  const std::optional<Failure>& error = suspect.verdict.error;
  const Setting& own = suspect.setting;
  if (own.target.route != Route::ptx || !own.driver.is_plain_emulator() ||
      suspect.test_case.expect || !error || error->stage > Stage::load ||
      executor.compile(suspect.test_case, own).failure) {
    return;
  }
  Setting assembling = own;
  assembling.target.route = Route::cubin;
  if (Verdict verdict = executor.judge(suspect.test_case, assembling); fails_to_compile(verdict)) {
    suspect.setting = std::move(assembling);
    suspect.verdict = std::move(verdict);
  }
}

}  // namespace

Suspect find_suspect(Executor& executor, const Matrix& matrix) {
  const Case& first = matrix.cases.at(0);
  for (const Case& other : matrix.cases) {
    if (other.manifest != first.manifest || (other.sweep && other.name != first.name)) {
      throw Error("that names {} cases, such as {} and {}; give one", matrix.cases.size(),
                  first.name, other.name);
    }
    check_references(other);
  }
  executor.compilers().of(matrix.toolkits.at(0));
  std::optional<Suspect> best;
  for (const Job& job : plan_jobs(matrix)) {
    for (const std::size_t driver : job.drivers) {
      Suspect suspect{with_arrays_read(matrix.cases[job.test_case]),
                      setting_of(matrix, job, driver),
                      {Status::skip, job.skip_reason}};
      if (suspect.test_case.sweep) {
        try_sweep(executor, suspect);
      } else if (job.skip_reason.empty()) {
        suspect.verdict = executor.judge(suspect.test_case, suspect.setting);
      }
      if (is_failure(suspect.verdict.status)) {
        follow_to_ptxas(executor, suspect);
        return suspect;
      }
      if (!best || rank_of(suspect.verdict.status) < rank_of(best->verdict.status)) {
        best = std::move(suspect);
      }
    }
  }
  return std::move(*best);
}

}  // namespace kerndiff
