#pragma once

// What the result of a launch depends on, found by running it again with one thing changed.
// `plain` is how the layout's own case ran, to its end. Each function gives positions of buffers.

#include "harness/capture/layout.hpp"

namespace kerndiff::capture {

/// Those that the kernel writes, and whose earlier contents make no difference.
std::vector<std::size_t> pure_outputs(Prober& prober, const CaseLayout& layout,
                                      const Execution& plain);

/// The variables that hold what their source gives them, before and after.
std::vector<std::size_t> untouched_variables(Prober& prober, const CaseLayout& layout,
                                             const Execution& plain);

/// Those that end with other values if the buffers lie elsewhere.
std::vector<std::size_t> dependent_on_addresses(Prober& prober, const CaseLayout& layout,
                                                const Execution& plain);

/// Those that change with a result that PTX leaves open, such as the clock.
std::vector<std::size_t> dependent_on_open_results(Prober& prober, const CaseLayout& layout,
                                                   const Execution& plain);

}  // namespace kerndiff::capture
