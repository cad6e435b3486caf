#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "harness/run/plan.hpp"
#include "tests/mutation/mutation.hpp"

namespace kerndiff::mutation {

/// Which mutants to try.
struct Sample {
  std::uint64_t seed = 0;
  /// A case with fewer gives all that it has.
  std::size_t per_case = 4;
  /// Nothing means all kinds.
  std::optional<Kind> kind;
};

/// A mutation, and what kerndiff said of the code that has it.
struct Mutant {
  Mutation mutation;
  Status status = Status::pass;

  /// Neither `inconclusive` nor `error` blames the code.
  bool is_caught() const { return is_failure(status); }
};

struct CaseOutcome {
  std::string name;
  std::string arch;
  /// Why it has no mutants: it launches nothing, or does not pass as it is. Otherwise empty.
  std::string left_out;
  std::vector<Mutant> mutants;
  /// The mutants that ptxas refused. Others took their place.
  std::size_t refused = 0;
};

/// The mutations in the order in which they are drawn. Each is as likely as any other, and the
/// order is the same on every machine.
std::vector<Mutation> drawn(std::vector<Mutation> mutations, const Sample& sample,
                            const std::string& case_name);

/// Runs mutants of each case through the stages of a run. The matrix has one toolkit and one
/// driver, and a case stands with the first of its targets on which it runs and passes.
std::vector<CaseOutcome> try_mutants(const Matrix& matrix, const Sample& sample, unsigned threads);

}  // namespace kerndiff::mutation
