#pragma once

// Which libraries take a case's sources along each route, and in what order.

#include <vector>

#include "harness/jit/options.hpp"
#include "harness/jit/steps.hpp"

namespace kerndiff {

/// What the case needs on this route besides NVRTC.
std::vector<Component> components_for(const Case& test_case, Route route);

/// `name_expressions` are kernels for NVRTC to instantiate in the first source.
Compilation follow_route(const Order& order, const std::vector<std::string>& name_expressions,
                         JitCalls& steps);

}  // namespace kerndiff
