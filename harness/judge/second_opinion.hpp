#pragma once

// A failure counts against the toolkit only if nothing legal explains it. These say when a kernel
// is worth running in another way, and what that run means for the verdict.

#include <optional>
#include <vector>

#include "harness/judge/verdict.hpp"

namespace kerndiff {

/// Whether all that is wrong with a launch could come from other rounding: elements of outputs
/// that were written, and printed floats. A stated tolerance stands unless `widens_tolerances`.
bool may_be_rounding(const Trial& trial, const Verdict& verdict, bool widens_tolerances);

/// The pass that such a failure becomes once each wrong element is explained. It keeps the figures
/// and digests of the case's own build.
Verdict excused(Verdict verdict, Excuse excuse);

/// The other ways in which a GPU may legally have run what the emulator ran.
std::vector<Emulation> other_legal_runs(const Execution& execution);

/// Takes from `other` each element that is right there and wrong in `best`. A GPU's approximations
/// err upward for one input and downward for the next, so no single run stands for it.
void adopt_right_elements(const Trial& trial, Execution& best, const Execution& other);

/// Gives `best` the expected value for each element that differs between `first` and `other`, which
/// had other results for the operations that PTX leaves open. What stays wrong does not depend on
/// those.
void forgive_unspecified(const Trial& trial, const Execution& first, const Execution& other,
                         Execution& best);

/// What a failure becomes once those runs have shown each of its elements to be possibly right.
Verdict leave_open(Verdict verdict, const Execution& execution);

/// Wrong values count against no toolkit if the reference went through undefined behaviour.
Verdict judge_undefined(Verdict verdict, const Expectation& expectation);

/// The verdict on an execution that met a hazard. `unoptimised` is the same source built with -G,
/// if that could be run: a hazard there too is the source's own, and otherwise the optimiser's,
/// which may load early what it never uses.
Verdict judge_hazard(Verdict verdict, const Execution& execution,
                     const std::optional<Execution>& unoptimised);

/// Whether a hazard may be the toolkit's although the debug build has it too: that build ran to its
/// end through fewer barriers than the host build.
bool lacks_barriers(const Execution& unoptimised, const Expectation& expectation);

/// What a failure becomes once a lack of barriers is seen to cause it.
Verdict blame_lost_barriers(Verdict verdict, const Execution& unoptimised,
                            const Expectation& expectation);

/// Whether a read of unwritten shared memory may be the toolkit's although the debug build has it
/// too. `zeroed` is that build with shared memory that starts as the host build's does: it has no
/// other hazard, and still gives other values than the host build, which `trial` expects.
bool lacks_writes(const Trial& trial, const Execution& zeroed);

/// What a failure becomes once a lack of writes is seen to cause it.
Verdict blame_lost_writes(Verdict verdict, const Execution& unoptimised);

/// Recursion that outgrows the stack counts against no toolkit, unless that has made it deeper.
Verdict judge_overflow(Verdict verdict, const Execution& execution, bool is_deeper_than_source);

/// What a failure becomes if it shows only in `order`, and `execution`'s hazard is the optimiser's.
Verdict blame_order(Verdict verdict, const Execution& execution, Emulation::Order order);

}  // namespace kerndiff
