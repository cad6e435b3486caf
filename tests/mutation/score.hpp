#pragma once

#include <span>
#include <string>

#include "tests/mutation/trial.hpp"

namespace kerndiff::mutation {

struct Score {
  std::size_t mutants = 0;
  std::size_t caught = 0;

  void add(const Mutant& mutant) {
    ++mutants;
    caught += mutant.is_caught() ? 1 : 0;
  }

  /// The share that is caught, or 0 of no mutants.
  double percent() const {
    return mutants == 0 ? 0 : 100 * static_cast<double>(caught) / static_cast<double>(mutants);
  }
};

Score score_of(std::span<const CaseOutcome> outcomes);

/// The survivors, then the share caught by group, by kind and in all.
std::string describe(std::span<const CaseOutcome> outcomes);

}  // namespace kerndiff::mutation
