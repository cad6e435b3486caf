#pragma once

// A failure counts against the toolkit only if nothing legal explains it. These say when a kernel
// is worth running in another way, and what that run means for the verdict.

#include <optional>
#include <vector>

#include "harness/judge/verdict.hpp"

namespace kerndiff {

/// Whether a buffer's rule leaves no room for a product that is fused rather than rounded.
bool feels_contraction(const Argument& argument);

/// Whether a failed execution is worth repeating without contraction: all that is wrong are float
/// outputs without a tolerance, and they are off only by rounding; or printed floats.
bool may_be_contraction(const Trial& trial, const Execution& execution, const Verdict& verdict);

/// The pass that such a failure becomes once that repeat has passed. It keeps the figures and
/// digests of the case's own build.
Verdict excuse_contraction(Verdict verdict);

/// The other ways in which a GPU may legally have run what the emulator ran.
std::vector<Emulation> other_legal_runs(const Execution& execution);

/// Takes from `other` each element that is right there and wrong in `best`. A GPU's approximations
/// err upward for one input and downward for the next, so no single run stands for it.
void adopt_right_elements(const Trial& trial, Execution& best, const Execution& other);

/// What a failure becomes once those runs have shown each of its elements to be possibly right.
Verdict leave_open(Verdict verdict, const Execution& execution);

/// The verdict on an execution that met a hazard. `unoptimised` is the same source built with -G,
/// if that could be run: a hazard there too is the source's own, and otherwise the optimiser's,
/// which may load early what it never uses.
Verdict judge_hazard(Verdict verdict, const Execution& execution,
                     const std::optional<Execution>& unoptimised);

/// What a failure becomes if it shows only in `order`, and `execution`'s hazard is the optimiser's.
Verdict blame_order(Verdict verdict, const Execution& execution, Emulation::Order order);

}  // namespace kerndiff
