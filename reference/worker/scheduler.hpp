#pragma once

#include <functional>
#include <string>

#include "harness/case/case.hpp"

namespace kerndiff {

/// Calls `kernel` once for each thread of the launch: one at a time, block by block, always in the
/// same order. It implements the runtime's barriers and warp operations, and reports a deadlock.
void run_grid(const Launch& launch, const std::function<void()>& kernel);

/// Ends the running thread, which has asserted, and goes on with the others. It reports as soon as
/// one of them would go on from a meeting with it, since nothing after that is defined.
[[noreturn]] void abandon_thread();

/// The running thread in the driver's words: "block: [1,0,0], thread: [5,0,0]".
std::string running_thread();

}  // namespace kerndiff
