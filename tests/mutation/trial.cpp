#include "tests/mutation/trial.hpp"

#include <algorithm>
#include <chrono>
#include <random>

#include "harness/run/runner.hpp"
#include "harness/support/error.hpp"
#include "harness/support/parallel.hpp"
#include "harness/support/text.hpp"
#include "harness/sweep/sweep.hpp"

namespace kerndiff::mutation {
namespace {

// A mutant that never ends is caught by its time limit, which a busy machine must not reach.
constexpr double least_seconds = 5;
constexpr double slowdown_allowed = 20;

/// A compiler with a bug: once it has a mutation, it makes that change to one kernel's PTX.
class FaultyCompiler {
 public:
  FaultyCompiler()
      : executor({.alter_code = [this](Build build, Compilation& code) { alter(build, code); }}) {}

  /// `ptx` is what the mutation was made for.
  void set(std::optional<Mutation> mutation, std::string ptx = {}) {
    mutation_ = std::move(mutation);
    ptx_ = std::move(ptx);
  }

  Executor executor;

 private:
  /// The bug is taken not to depend on contraction, so the build without it has the change too if
  /// it has the instruction, as does that of a case's first few steps. Any other build stays right,
  /// which can only excuse a mutant.
  void alter(Build build, Compilation& code) const {
    if (!mutation_ || (build != Build::own && build != Build::uncontracted)) {
      return;
    }
    const std::optional<Mutation> change =
        code.ptx == ptx_ ? mutation_ : counterpart(*mutation_, ptx_, code.ptx);
    if (change) {
      code.ptx = mutated(code.ptx, *change);
    }
  }

  std::optional<Mutation> mutation_;
  std::string ptx_;
};

/// One job, which runs as it is and then with one mutation after another.
class Subject {
 public:
  Subject(FaultyCompiler& compiler, const Matrix& matrix, const Job& job)
      : compiler_(compiler),
        case_(matrix.cases[job.test_case]),
        setting_(setting_of(matrix, job, 0)) {
    compiler.set(std::nullopt);
    const Verdict own = !job.skip_reason.empty()          ? Verdict{Status::skip}
                        : case_.launches() || case_.sweep ? run().result.verdict
                                                          : Verdict{Status::pass};
    if (own.status != Status::pass) {
      left_out_ = fmt::format("its own result is {}", name_of(own.status));
    } else if (own.verified != Verified::run) {
      left_out_ = "it launches nothing";
    } else {
      // By now the compile and the reference are at hand, and not in the time.
      const auto start = std::chrono::steady_clock::now();
      ptx_ = run().code.ptx;
      if (!case_.sweep) {
        compiler.executor.judge(case_, setting_);  // The run above shared the first one's launch.
      }
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      setting_.limits.run_seconds = std::max(least_seconds, slowdown_allowed * taken.count());
    }
  }

  const std::string& left_out() const { return left_out_; }
  const std::string& ptx() const { return ptx_; }

  Status status_with(const Mutation& mutation) {
    compiler_.set(mutation, ptx_);
    return run().result.verdict.status;
  }

 private:
  CaseRun run() {
    return case_.sweep ? run_sweep(compiler_.executor, case_, {&setting_, 1}).at(0)
                       : compiler_.executor.run(case_, setting_);
  }

  FaultyCompiler& compiler_;
  const Case& case_;
  Setting setting_;
  std::string ptx_;
  std::string left_out_;
};

/// Whether ptxas takes the code. The emulator takes much that a driver would not load.
bool assembles(const Compiler& compiler, const std::string& ptx, const std::string& arch) {
  const Case module{.program = {{{"/mutant.ptx", ptx, Language::ptx}}}};
  const Limits limits{default_timeout_seconds, default_compile_mebibytes * mebibyte};
  const Compilation code = compiler.compile(module, {arch, Route::cubin}, limits);
  if (code.failure && code.failure->kind == Failure::Kind::not_applicable) {
    throw Error("cannot assemble mutants: {}", code.failure->message);
  }
  return !code.failure;
}

/// The other cases that run the very same PTX. A compiler's fault would be in theirs too.
std::vector<Subject> siblings_of(FaultyCompiler& compiler, const Matrix& matrix,
                                 std::span<const Job> jobs, const Job& job,
                                 const std::string& ptx) {
  const Case& own = matrix.cases[job.test_case];
  std::vector<Subject> siblings;
  for (const Job& other : jobs) {
    const Case& test_case = matrix.cases[other.test_case];
    if (other.test_case == job.test_case || test_case.source().text != own.source().text ||
        other.target.arch != job.target.arch || other.target.route != job.target.route) {
      continue;
    }
    const Subject& sibling = siblings.emplace_back(compiler, matrix, other);
    if (!sibling.left_out().empty() || sibling.ptx() != ptx) {
      siblings.pop_back();
    }
  }
  return siblings;
}

std::optional<Status> first_fault(std::vector<Subject>& subjects, const Mutation& mutation) {
  for (Subject& subject : subjects) {
    if (const Status status = subject.status_with(mutation); is_failure(status)) {
      return status;
    }
  }
  return std::nullopt;
}

CaseOutcome try_job(const Matrix& matrix, std::span<const Job> jobs, const Job& job,
                    const Sample& sample) {
  const Case& test_case = matrix.cases[job.test_case];
  FaultyCompiler compiler;
  Subject subject(compiler, matrix, job);
  CaseOutcome outcome{test_case.name, job.target.arch, subject.left_out()};
  if (!outcome.left_out.empty()) {
    return outcome;
  }
  const std::string& ptx = subject.ptx();
  std::optional<std::vector<Subject>> siblings;
  for (const Mutation& mutation : drawn(mutations_of(ptx), sample, test_case.name)) {
    if (outcome.mutants.size() == sample.per_case) {
      break;
    }
    if (!assembles(compiler.executor.compilers().of(matrix.toolkits[0]), mutated(ptx, mutation),
                   job.target.arch)) {
      ++outcome.refused;
      continue;
    }
    Mutant& mutant = outcome.mutants.emplace_back(Mutant{mutation, subject.status_with(mutation)});
    if (mutant.is_caught()) {
      continue;
    }
    if (!siblings) {
      siblings = siblings_of(compiler, matrix, jobs, job, ptx);
    }
    mutant.status = first_fault(*siblings, mutation).value_or(mutant.status);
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
  const std::vector<Job> jobs = plan_jobs(matrix);
  std::vector<CaseOutcome> outcomes(matrix.cases.size());
  parallel_for(outcomes.size(), threads, [&](std::size_t index) {
    for (const Job& job : std::ranges::equal_range(jobs, index, {}, &Job::test_case)) {
      outcomes[index] = try_job(matrix, jobs, job, sample);
      if (outcomes[index].left_out.empty()) {
        break;
      }
    }
  });
  return outcomes;
}

}  // namespace kerndiff::mutation
