#pragma once

#include <cstddef>
#include <functional>

namespace kerndiff {

/// The cores that this process may use, which under Slurm or taskset are fewer than the machine's.
unsigned usable_cores();

/// Calls `work(index)` for each index below `count`, in rising order, on up to `threads` threads.
/// The first exception stops new calls and is thrown again here.
void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t)>& work);

}  // namespace kerndiff
