#pragma once

#include <functional>
#include <string>

#include "reference/host/job.hpp"

namespace kerndiff {

/// Calls `kernel` once for each thread of the launch: one at a time, block by block, in the job's
/// order. It implements the runtime's barriers and warp operations, and reports a deadlock. Each
/// resident block calls `prepare` before any runs.
void run_grid(const HostJob& job, const Launch& launch, const std::function<void()>& prepare,
              const std::function<void()>& kernel);

/// How many times the threads of some block have passed a barrier.
std::uint64_t barriers_passed();

/// A thread of the launch, at some time.
struct Moment {
  /// Its rank in the grid, modulo 2^32.
  std::uint32_t thread = 0;
  /// It rises with each block, barrier and warp operation, and is never 0.
  std::uint32_t time = 0;
};

Moment now();

/// Whether all that was done then comes before what the running thread does next. That is assumed
/// for a thread that has used an atomic or a fence, since it may have a protocol of its own.
bool is_before_now(Moment then);

/// Whether another lane of the running thread's warp acted then, and since they last met neither
/// has used an atomic or a fence. Only lock step could then order the two.
bool needs_lock_step(Moment then);

/// Whether the address is on the running thread's stack, which a later thread may use again.
bool is_local_variable(const void* address);

/// Ends the running thread, which has asserted, and goes on with the others. It reports as soon as
/// one of them would go on from a meeting with it, since nothing after that is defined.
[[noreturn]] void abandon_thread();

/// The running thread in the driver's words: "block: [1,0,0], thread: [5,0,0]".
std::string running_thread();
std::string describe_thread(Moment moment);

}  // namespace kerndiff
