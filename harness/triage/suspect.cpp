#include "harness/triage/suspect.hpp"

#include "harness/case/array_file.hpp"
#include "harness/case/tables/replay.hpp"
#include "harness/case/tables/sweep_inputs.hpp"
#include "harness/case/tables/sweep_source.hpp"
#include "harness/execute/live_supplier.hpp"
#include "harness/judge/distance.hpp"
#include "harness/model/accuracy.hpp"
#include "harness/run/runner.hpp"
#include "harness/support/error.hpp"
#include "harness/support/parallel.hpp"
#include "harness/triage/fault_match.hpp"

namespace kerndiff {
namespace {

/// Lower is of more interest.
int rank_of(Status status) {
  return is_failure(status) ? 0 : needs_a_look(status) ? 1 : status == Status::pass ? 2 : 3;
}

/// Only a wrong sign of zero needs equal bits. Elsewhere those would pass for a missing tolerance.
Tolerance tolerance_of(const Output& wrong) {
  using enum Tolerance::Kind;
  if (wrong.worst->ulp == 0) {
    return {};
  }
  const double limit = wrong.accuracy->broken_limit;
  switch (wrong.accuracy->broken_kind) {
    case Bound::Kind::absolute:
      return {.kind = absolute_relative, .absolute = limit};
    case Bound::Kind::relative:
      return {.kind = absolute_relative, .relative = limit};
    default:
      return {.kind = ulp,
              .ulp = limit > 0 ? static_cast<std::uint64_t>(std::min(limit, 0x1p63)) : 0};
  }
}

/// An ordinary case, which the host build decides. Outputs other than `wrong` may be any number.
Case with_one_input(Case test_case, const Output& wrong) {
  Sweep bare = *test_case.sweep;
  bare.replay.clear();
  test_case.sweep = std::make_shared<const Sweep>(std::move(bare));
  replay_inputs(test_case, std::array{wrong.accuracy->input_of_worst});
  const std::shared_ptr<const Sweep> sweep = std::exchange(test_case.sweep, nullptr);
  test_case.steps = {Step{}};
  for (const SweepOutput& output : sweep->outputs) {
    test_case.buffers.push_back(
        {.name = output.name,
         .type = output.type,
         .count = 1,
         .tolerance = output.name == wrong.name
                          ? tolerance_of(wrong)
                          : Tolerance{.kind = Tolerance::Kind::ulp, .ulp = all_bits(output.type)}});
  }
  for (std::size_t index = 0; !sweep->is_constant && index < sweep->operands.size(); ++index) {
    const Operand& operand = sweep->operands[index];
    Buffer value = Buffer::filled(operand.type, 1);
    value.set(0, sweep->replay[0][index].first);
    test_case.buffers.push_back(
        {.name = operand.name, .type = operand.type, .count = 1, .input = value});
  }
  return test_case;
}

/// Runs the sweep, and then its worst input alone. A sweep without wrong values only compiles.
void try_sweep(Bench& bench, const Matrix& whole, Suspect& suspect) {
  Matrix matrix = whole;
  matrix.cases = {suspect.test_case};
  matrix.drivers = {suspect.setting.driver};
  matrix.archs = {suspect.setting.target.arch};
  matrix.routes = {suspect.setting.target.route};
  const Verdict swept =
      run_matrix(matrix, LiveSupplier(matrix), usable_cores())[0].results[0].verdict;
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
  suspect.test_case = with_one_input(suspect.test_case, *wrong);
  suspect.verdict = bench.judge(suspect.test_case, suspect.setting);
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
void follow_to_ptxas(Bench& bench, Suspect& suspect) {
  const std::optional<Failure>& error = suspect.verdict.error;
  const Setting& own = suspect.setting;
  if (own.target.route != Route::ptx || !own.driver.device.is_emulator ||
      suspect.test_case.expect || !error || error->stage > Stage::load ||
      bench.compile(suspect.test_case, own).failure) {
    return;
  }
  Setting assembling = own;
  assembling.target.route = Route::cubin;
  if (Verdict verdict = bench.judge(suspect.test_case, assembling); fails_to_compile(verdict)) {
    suspect.setting = std::move(assembling);
    suspect.verdict = std::move(verdict);
  }
}

}  // namespace

BenchLimits limits_for(const Matrix& matrix, const Case& test_case) {
  const double seconds = matrix.seconds_for(test_case);
  return {seconds, seconds, matrix.compile_mebibytes};
}

Suspect find_suspect(Bench& bench, const Matrix& matrix) {
  const Case& first = matrix.cases.at(0);
  for (const Case& other : matrix.cases) {
    if (other.manifest != first.manifest || (other.sweep && other.name != first.name)) {
      throw Error("that names {} cases, such as {} and {}; give one", matrix.cases.size(),
                  first.name, other.name);
    }
    check_references(other);
  }
  const auto compiler = std::make_shared<const Compiler>(matrix.toolkits.at(0));
  std::optional<Suspect> best;
  for (const Job& job : plan_jobs(matrix)) {
    for (const std::size_t driver : job.drivers) {
      Suspect suspect{with_arrays_read(matrix.cases[job.test_case]),
                      {compiler, matrix.drivers[driver], job.target},
                      {Status::skip, job.skip_reason}};
      bench.limits = limits_for(matrix, suspect.test_case);
      if (suspect.test_case.sweep) {
        try_sweep(bench, matrix, suspect);
      } else if (job.skip_reason.empty()) {
        suspect.verdict = bench.judge(suspect.test_case, suspect.setting);
      }
      if (is_failure(suspect.verdict.status)) {
        follow_to_ptxas(bench, suspect);
        return suspect;
      }
      if (!best || rank_of(suspect.verdict.status) < rank_of(best->verdict.status)) {
        best = std::move(suspect);
      }
    }
  }
  bench.limits = limits_for(matrix, best->test_case);
  return std::move(*best);
}

}  // namespace kerndiff
