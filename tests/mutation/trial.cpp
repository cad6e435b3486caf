#include "tests/mutation/trial.hpp"

#include <algorithm>
#include <chrono>
#include <list>
#include <map>
#include <random>

#include "harness/execute/live_supplier.hpp"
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

/// One job, which runs as it is and then with one mutation after another.
class Subject {
 public:
  Subject(const Matrix& whole, const Job& job, const Supplier& real)
      : one_job_{.cases = {whole.cases[job.test_case]},
                 .toolkits = whole.toolkits,
                 .drivers = whole.drivers,
                 .archs = {job.target.arch},
                 .routes = {job.target.route}},
        supplier_(real, job) {
    Case& test_case = one_job_.cases[0];
    const Verdict own = test_case.launches() || test_case.sweep ? verdict() : Verdict{Status::pass};
    if (own.status != Status::pass) {
      left_out_ = fmt::format("its own result is {}", name_of(own.status));
    } else if (own.verified != Verified::run) {
      left_out_ = "it launches nothing";
    } else {
      // By now the compile and the reference are at hand, and not in the time.
      const auto start = std::chrono::steady_clock::now();
      verdict();
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      test_case.timeout_seconds = std::max(least_seconds, slowdown_allowed * taken.count());
    }
  }

  const std::string& left_out() const { return left_out_; }
  const std::string& ptx() const { return supplier_.original().ptx; }

  Status status_with(const Mutation& mutation) {
    supplier_.set(mutation);
    return verdict().status;
  }

 private:
  Verdict verdict() const { return run_matrix(one_job_, supplier_, 1).at(0).results.at(0).verdict; }

  Matrix one_job_;
  MutantSupplier supplier_;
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

struct Bench {
  const Matrix& matrix;
  const std::vector<Job> jobs = plan_jobs(matrix);
  const LiveSupplier real{matrix};
  const Compiler assembler{matrix.toolkits.at(0)};
};

/// The other cases that run the very same PTX. A compiler's fault would be in theirs too.
std::list<Subject> siblings_of(const Bench& bench, const Job& job, const std::string& ptx) {
  const Case& own = bench.matrix.cases[job.test_case];
  std::list<Subject> siblings;
  for (const Job& other : bench.jobs) {
    const Case& test_case = bench.matrix.cases[other.test_case];
    if (other.test_case == job.test_case || test_case.source().text != own.source().text ||
        other.target.arch != job.target.arch || other.target.route != job.target.route) {
      continue;
    }
    const Subject& sibling = siblings.emplace_back(bench.matrix, other, bench.real);
    if (!sibling.left_out().empty() || sibling.ptx() != ptx) {
      siblings.pop_back();
    }
  }
  return siblings;
}

std::optional<Status> first_fault(std::list<Subject>& subjects, const Mutation& mutation) {
  for (Subject& subject : subjects) {
    if (const Status status = subject.status_with(mutation); is_failure(status)) {
      return status;
    }
  }
  return std::nullopt;
}

CaseOutcome try_job(const Bench& bench, const Job& job, const Sample& sample) {
  const Case& test_case = bench.matrix.cases[job.test_case];
  Subject subject(bench.matrix, job, bench.real);
  CaseOutcome outcome{test_case.name, job.target.arch, subject.left_out()};
  if (!outcome.left_out.empty()) {
    return outcome;
  }
  const std::string& ptx = subject.ptx();
  std::optional<std::list<Subject>> siblings;
  for (const Mutation& mutation : drawn(mutations_of(ptx), sample, test_case.name)) {
    if (outcome.mutants.size() == sample.per_case) {
      break;
    }
    if (!assembles(bench.assembler, mutated(ptx, mutation), job.target.arch)) {
      ++outcome.refused;
      continue;
    }
    Mutant& mutant = outcome.mutants.emplace_back(Mutant{mutation, subject.status_with(mutation)});
    if (mutant.is_caught()) {
      continue;
    }
    if (!siblings) {
      siblings = siblings_of(bench, job, ptx);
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
  const Bench bench{matrix};
  std::vector<CaseOutcome> outcomes(matrix.cases.size());
  parallel_for(outcomes.size(), threads, [&](std::size_t index) {
    for (const Job& job : std::ranges::equal_range(bench.jobs, index, {}, &Job::test_case)) {
      outcomes[index] = try_job(bench, job, sample);
      if (outcomes[index].left_out.empty()) {
        break;
      }
    }
  });
  return outcomes;
}

}  // namespace kerndiff::mutation
