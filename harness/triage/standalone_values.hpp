#pragma once

// The arguments of a standalone program, and the elements that it checks.

#include <vector>

#include "harness/model/result.hpp"
#include "harness/model/sweep.hpp"

namespace kerndiff {

/// The values that are right for one element: from `low` to `high`, with -0 below +0.
struct ElementCheck {
  std::size_t argument = 0;
  std::size_t index = 0;
  Bits want = 0;
  Bits low = 0;
  Bits high = 0;
  /// The two then span the positive NaNs, and the sign does not count.
  bool wants_nan = false;
};

struct CheckedLaunch {
  Case test_case;
  std::vector<Buffer> inputs;
  std::vector<ElementCheck> checks;
};

/// The launch that failed, with a check for each wrong element that its result names.
CheckedLaunch launch_behind(const Case& test_case, const Verdict& failing, const Verdict* passing);

/// For a NaN, the range is that of the positive NaNs.
ValueRange accepted_range(const Tolerance& rule, ScalarType type, Bits want);

}  // namespace kerndiff
