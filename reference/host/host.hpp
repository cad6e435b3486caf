#pragma once

#include <span>

#include "reference/reference.hpp"

namespace kerndiff {

/// Why running one thread at a time is no model of what this case does with volatile memory, or "".
std::string volatile_obstacle(const Case& test_case, std::span<const Buffer> inputs,
                              const HostSettings& settings);

/// Builds the case's source for this CPU and runs it on `inputs`.
Expectation run_on_host(const Case& test_case, std::span<const Buffer> inputs,
                        const HostSettings& settings);

}  // namespace kerndiff
