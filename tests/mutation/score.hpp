#pragma once

#include <span>
#include <string>

#include "tests/mutation/trial.hpp"

namespace kerndiff::mutation {

struct Score {
  std::size_t mutants = 0;
  std::size_t equivalent = 0;
  std::size_t caught = 0;

  void add(const Mutant& mutant) {
    ++mutants;
    equivalent += mutant.proof ? 1 : 0;
    caught += mutant.is_caught() ? 1 : 0;
  }

  /// Those that are not proved equivalent.
  std::size_t open() const { return mutants - equivalent; }
  /// The share of `count` mutants that is caught, or 0 of none.
  double percent_of(std::size_t count) const {
    return count == 0 ? 0 : 100 * static_cast<double>(caught) / static_cast<double>(count);
  }
};

Score score_of(std::span<const CaseOutcome> outcomes);

/// The survivors, then the share caught by group, by kind and in all.
std::string describe(std::span<const CaseOutcome> outcomes);

}  // namespace kerndiff::mutation
