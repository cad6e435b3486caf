#pragma once

#include <string>

#include "harness/model/assertions.hpp"
#include "harness/model/case.hpp"

namespace kerndiff {

/// For a kernel that asserts on both sides: how the host build contradicts the device, or "".
/// A side that did not run every thread may have fewer threads, and lack an assertion.
std::string contradiction(const Case& test_case, const Assertions& device, const Assertions& host);

}  // namespace kerndiff
