#pragma once

#include <span>

#include "reference/reference.hpp"

namespace kerndiff {

/// Builds the case's source for this CPU and runs it on `inputs`.
Expectation run_on_host(const Case& test_case, std::span<const Buffer> inputs,
                        const HostSettings& settings);

}  // namespace kerndiff
