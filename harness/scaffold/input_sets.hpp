#pragma once

// Finds further inputs for a draft that runs: the boldest on which the kernel is defined, and for
// which a rule can still tell right from wrong.

#include <map>

#include "harness/scaffold/input_kinds.hpp"
#include "harness/scaffold/prober.hpp"

namespace kerndiff {

/// New inputs, by the positions of their arguments.
using Changes = std::map<std::size_t, Input>;

/// The draft with just these changes and the rules that suit them, or with what speaks against
/// them.
Draft with_changes(const Changes& changes, Prober& prober, const Draft& ordinary);

/// `ordinary` has its rules, or the problem that none suits. If no inputs of that kind will do, the
/// draft that comes back has a problem, which says in a clause what speaks against the first tried.
/// Nothing if they would be no different, or for whole numbers no more exact.
std::optional<Draft> with_inputs(InputKind kind, Prober& prober, const Draft& ordinary);

/// Whether an input holds signed integers, or ones that are promoted to such.
bool may_overflow(const Slot& slot);

}  // namespace kerndiff
