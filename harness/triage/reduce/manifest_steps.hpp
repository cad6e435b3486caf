#pragma once

// The ways to shrink a case that are no edits by C-Vise. Each offers smaller cases one at a time.

#include <functional>

#include "harness/model/case.hpp"

namespace kerndiff {

/// Says whether the candidate takes the place of the case so far.
using Offer = std::function<bool(const Case& candidate)>;

/// Offers an edited copy, which replaces the case if it is taken.
bool try_edit(Case& test_case, const Offer& offer, const std::function<void(Case&)>& edit);

/// Options, earlier compiles, contexts and linked sources.
void shrink_options(Case test_case, const Offer& offer);

void shrink_launch(Case test_case, const Offer& offer);

/// Takes instructions out of the sources in NVVM IR.
void shrink_ir(Case test_case, const Offer& offer);

/// Takes arguments out of the manifest and the kernel's parameter list together.
void drop_arguments(Case test_case, const Offer& offer);

/// Makes buffers shorter and numbers smaller. The case must state no results.
void shrink_lengths(Case test_case, const Offer& offer);

/// Makes the contents of buffers plainer.
void simplify_inputs(Case test_case, const Offer& offer);

}  // namespace kerndiff
