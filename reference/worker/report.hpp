#pragma once

#include <string>

#include "reference/host/job.hpp"

namespace kerndiff {

/// Sends the result and ends the process, so it may be called from any depth of a kernel. Once a
/// thread has asserted, that is the result, whatever the others come to.
[[noreturn]] void report(const HostResult& result);

[[noreturn]] inline void report_problem(ReferenceProblem::Kind kind, const std::string& detail) {
  report({.problem = ReferenceProblem{kind, detail}});
}

[[noreturn]] inline void report_fault(ErrorClass fault, const std::string& message) {
  report({.fault = fault, .fault_message = message});
}

}  // namespace kerndiff
