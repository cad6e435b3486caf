#include "tests/mutation/trial.hpp"

#include <algorithm>
#include <chrono>
#include <map>
#include <random>

#include "harness/run/live_supplier.hpp"
#include "harness/run/runner.hpp"
#include "harness/support/error.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::mutation {
namespace {

// A mutant that never ends is caught by its time limit, which a busy machine must not reach.
constexpr double least_seconds = 5;
constexpr double slowdown_allowed = 20;

/// Supplies one job of a larger matrix, with a mutation in its code once one is set. It asks for
/// each build and the reference only once, and serves one thread.
class MutantSupplier : public Supplier {
 public:
  MutantSupplier(const Supplier& real, const Job& job) : real_(real), job_(job) {}

  const Compilation& original(Build build = Build::own) const {
    if (!builds_.contains(build)) {
      builds_[build] = real_.compile(job_, build).value();
    }
    return builds_[build];
  }

  void set(const Mutation& mutation) { mutation_ = mutation; }

  /// The fault is taken not to hang on contraction, so the build without it has the change too if
  /// it has the instruction. Any other build stays right, which can only excuse a mutant.
  std::optional<Compilation> compile(const Job& /*job*/, Build build) const override {
    Compilation code = original(build);
    std::optional<Mutation> change = build == Build::own ? mutation_ : std::nullopt;
    if (mutation_ && build == Build::uncontracted) {
      change = counterpart(*mutation_, original().ptx, code.ptx);
    }
    if (change) {
      code.ptx = mutated(code.ptx, *change);
    }
    return code;
  }

  Expectation expect(const Job& /*job*/, const std::string& entry,
                     std::span<const Buffer> inputs) const override {
    if (!expectation_) {
      expectation_ = real_.expect(job_, entry, inputs);
    }
    return *expectation_;
  }

  std::vector<ToolkitRecord> toolkits() const override { return real_.toolkits(); }

 private:
  const Supplier& real_;
  const Job& job_;
  std::optional<Mutation> mutation_;
  mutable std::map<Build, Compilation> builds_;
  mutable std::optional<Expectation> expectation_;
};

Matrix matrix_of(const Matrix& whole, const Job& job) {
  return {.cases = {whole.cases[job.test_case]},
          .toolkits = whole.toolkits,
          .drivers = whole.drivers,
          .archs = {job.target.arch},
          .routes = {job.target.route}};
}

Verdict verdict_of(const Matrix& one_job, const Supplier& supplier) {
  return run_matrix(one_job, supplier, 1).at(0).results.at(0).verdict;
}

/// The job must have run before, so that its compile and its reference are not in the time.
double limit_for_mutants(const Matrix& one_job, const Supplier& supplier) {
  const auto start = std::chrono::steady_clock::now();
  verdict_of(one_job, supplier);
  const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
  return std::max(least_seconds, slowdown_allowed * taken.count());
}

/// Nothing if ptxas refuses the code. The emulator takes much that a driver would not load.
std::optional<std::string> assemble(const Compiler& compiler, const std::string& ptx,
                                    const std::string& arch) {
  const Case module{.source_path = "/mutant.ptx", .source = ptx, .language = Language::ptx};
  const Limits limits{default_timeout_seconds, default_compile_mebibytes * mebibyte};
  const Compilation code = compiler.compile(module, {arch, Route::cubin}, limits);
  if (code.failure && code.failure->kind == Failure::Kind::not_applicable) {
    throw Error("cannot assemble mutants: {}", code.failure->message);
  }
  return code.failure ? std::nullopt : std::optional(code.cubin);
}

CaseOutcome try_job(const Matrix& matrix, const Job& job, const Supplier& real,
                    const Compiler& assembler, const Sample& sample) {
  const Case& test_case = matrix.cases[job.test_case];
  CaseOutcome outcome{test_case.name, job.target.arch};
  if (!test_case.launch && !test_case.sweep) {
    outcome.left_out = "it launches nothing";
    return outcome;
  }
  Matrix one_job = matrix_of(matrix, job);
  MutantSupplier supplier(real, job);
  const Verdict verdict = verdict_of(one_job, supplier);
  if (verdict.status != Status::pass || verdict.verified != Verified::run) {
    outcome.left_out = verdict.status == Status::pass
                           ? "it launches nothing"
                           : fmt::format("its own result is {}", name_of(verdict.status));
    return outcome;
  }
  one_job.cases[0].timeout_seconds = limit_for_mutants(one_job, supplier);
  const std::string& ptx = supplier.original().ptx;
  const auto original = assemble(assembler, ptx, job.target.arch);
  const Prover prover(ptx, test_case.sweep ? std::nullopt : test_case.launch);
  for (const Mutation& mutation : drawn(mutations_of(ptx), sample, test_case.name)) {
    if (outcome.mutants.size() == sample.per_case) {
      break;
    }
    supplier.set(mutation);
    if (const auto cubin = assemble(assembler, mutated(ptx, mutation), job.target.arch)) {
      Mutant mutant{mutation, verdict_of(one_job, supplier).status, prover.prove(mutation)};
      if (mutant.proof && mutant.status != Status::pass) {
        throw Error("{}, PTX line {}: '{}' was proved equivalent ({}), but its result is {}",
                    test_case.name, mutation.line, mutation.after, name_of(*mutant.proof),
                    name_of(mutant.status));
      }
      if (!mutant.proof && !mutant.is_caught() && cubin == original) {
        mutant.proof = Proof::same_cubin;
      }
      outcome.mutants.push_back(std::move(mutant));
    } else {
      ++outcome.refused;
    }
  }
  if (outcome.mutants.empty()) {
    outcome.left_out = "it has no mutant that assembles";
  }
  return outcome;
}

}  // namespace

std::vector<Mutation> drawn(std::vector<Mutation> mutations, const Sample& sample,
                            const std::string& case_name) {
  std::erase_if(mutations, [&](const Mutation& mutation) {
    return mutation.kind != sample.kind.value_or(mutation.kind);
  });
  // The standard fixes this engine's output, but not what std::shuffle makes of it.
  std::mt19937_64 random(short_digest(fmt::format("{} {}", sample.seed, case_name)));
  for (std::size_t left = mutations.size(); left > 1; --left) {
    std::swap(mutations[left - 1], mutations[random() % left]);
  }
  return mutations;
}

std::vector<CaseOutcome> try_mutants(const Matrix& matrix, const Sample& sample, unsigned threads) {
  const LiveSupplier real(matrix);
  const Compiler assembler(matrix.toolkits.at(0));
  const std::vector<Job> jobs = plan_jobs(matrix);
  std::vector<CaseOutcome> outcomes(matrix.cases.size());
  parallel_for(outcomes.size(), threads, [&](std::size_t index) {
    for (const Job& job : std::ranges::equal_range(jobs, index, {}, &Job::test_case)) {
      outcomes[index] = try_job(matrix, job, real, assembler, sample);
      if (outcomes[index].left_out.empty()) {
        break;
      }
    }
  });
  return outcomes;
}

}  // namespace kerndiff::mutation
