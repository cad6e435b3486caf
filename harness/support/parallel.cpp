#include "harness/support/parallel.hpp"

#include <sched.h>

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

#include "harness/support/interrupt.hpp"

namespace kerndiff {

unsigned usable_cores() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 ? CPU_COUNT(&cores)
                                                         : std::thread::hardware_concurrency();
}

void parallel_for(std::size_t count, unsigned threads,
                  const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next{0};
  std::once_flag first_failure;
  std::exception_ptr failure;
  threads = static_cast<unsigned>(std::min<std::size_t>(threads, count));
  const auto serve = [&] {
    try {
      for (std::size_t index = next++; index < count; index = next++) {
        throw_if_interrupted();
        work(index);
      }
    } catch (...) {
      next = count;
      std::call_once(first_failure, [&] { failure = std::current_exception(); });
    }
  };
  {
    std::vector<std::jthread> pool;
    for (unsigned thread = 0; thread < threads; ++thread) {
      pool.emplace_back(serve);
    }
  }
  if (failure) {
    std::rethrow_exception(failure);
  }
}

}  // namespace kerndiff
