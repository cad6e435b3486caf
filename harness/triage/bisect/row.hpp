#pragma once

// Bisects one case for one target, and gathers what shows each change.

#include "harness/triage/bisect/bisect.hpp"
#include "harness/triage/bisect/candidates.hpp"
#include "harness/triage/bisect/difference.hpp"

namespace kerndiff {

/// What stays the same along a bisection. Each candidate fills in the toolkit and the driver.
struct BisectRow {
  Case test_case;
  Setting setting;
};

struct Evidence {
  Turn turn;
  /// Its sides are named as the candidates are. It is `flaky` if a side's failure is intermittent.
  Change change;
  /// Got and want on the side that fails; for drift, the older and the newer value.
  std::optional<Difference> difference;
  /// Nothing unless they are two toolkits that both made PTX.
  std::optional<std::string> ptx_diff;
};

struct BisectedRow {
  std::vector<std::string> names;
  bool is_over_drivers = false;
  Bisection bisection;
  /// One for each of its turns.
  std::vector<Evidence> evidence;
};

/// `on_try` hears a candidate's name before each try.
BisectedRow bisect_row(Executor& executor, const BisectRow& row, Candidates& candidates,
                       const BisectSettings& settings,
                       const std::function<void(const std::string&)>& on_try);

}  // namespace kerndiff
