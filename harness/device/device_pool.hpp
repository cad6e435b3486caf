#pragma once

#include <condition_variable>
#include <functional>
#include <mutex>
#include <vector>

#include "harness/device/driver.hpp"

namespace kerndiff {

/// One driver's workers, shared by all threads. A worker dies with the thread that happened to
/// start it, so no thread may end while another still uses the pool.
class DevicePool {
 public:
  /// The emulator gets a worker for each thread. Each GPU gets at most eight, because each context
  /// takes some hundred MiB of its memory.
  DevicePool(const Driver& driver, unsigned threads);

  const Driver& driver() const { return driver_; }

  /// If so, holding a worker keeps nobody waiting.
  bool has_one_for_each_thread() const { return has_one_for_each_thread_; }

  /// Waits for a free worker and lends it to `work`.
  Execution use(const std::function<Execution(Device&)>& work);

 private:
  const Driver& driver_;
  bool has_one_for_each_thread_ = true;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<Device> idle_;
};

}  // namespace kerndiff
