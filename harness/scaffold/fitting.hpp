#pragma once

// Searches for sizes, a launch and inputs with which a kernel stays in bounds and does all its
// work.

#include "harness/scaffold/guesses.hpp"
#include "harness/scaffold/prober.hpp"

namespace kerndiff {

struct Fit {
  /// Every buffer has an input.
  Case test_case;
  Sizes sizes;
  Filling filling = Filling::ordinary;
  /// Whether the kernel ran to its end.
  bool runs = false;
  /// What is wrong even with this, the best that was found. Empty if nothing is.
  std::string trouble;
};

/// `bare` has no launch and no arguments yet. With `keeps_inputs_small`, all numbers are small
/// from the start.
Fit fit_kernel(Prober& prober, const Subject& subject, const Case& bare, bool keeps_inputs_small,
               const StepListener& on_step);

}  // namespace kerndiff
