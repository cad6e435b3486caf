#pragma once

// Mistakes in a kernel's own inline PTX that show only when the optimiser uses its freedom, and so
// look like the compiler's.

#include <optional>

#include "harness/triage/blame/examination.hpp"

namespace kerndiff {

/// An objection to the kernel, with the remedy, if one of these explains the suspect's failure:
///  - a statement that the compiler copied defines the same label or register twice;
///  - a statement has an effect that it does not declare, and declaring it mends the failure.
std::optional<Check> check_inline_ptx(Executor& executor, const Suspect& suspect);

}  // namespace kerndiff
