#pragma once

#include <span>

#include "harness/model/expectation.hpp"
#include "harness/support/ending.hpp"
#include "reference/host/job.hpp"

namespace kerndiff {

HostJob job_of(const Case& test_case, std::span<const Buffer> inputs, const Symbols& symbols,
               const Path& library);

HostResult run_once(const HostJob& job, const Limits& limits);

/// Runs the job, and again with other bytes wherever the kernel has no business reading: in
/// poisoned buffers and in the slack around every buffer. The differences show what it left
/// unwritten, and what it should not have read.
Expectation observe(const Case& test_case, const HostJob& job, const Limits& limits);

}  // namespace kerndiff
