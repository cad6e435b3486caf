#pragma once

#include <condition_variable>
#include <functional>
#include <map>
#include <mutex>
#include <vector>

#include "harness/device/driver.hpp"

namespace kerndiff {

/// One driver's workers, shared by all threads.
class DevicePool {
 public:
  /// The emulator gets a worker for each thread. Each GPU gets at most eight, because each context
  /// takes some hundred MiB of its memory, and fewer if it has no room for them or is exclusive.
  DevicePool(Driver driver, unsigned threads);

  const Driver& driver() const { return driver_; }

  /// If so, holding a worker keeps nobody waiting.
  bool has_one_for_each_thread() const { return has_one_for_each_thread_; }

  /// Waits for a free worker and lends it to `work`.
  Execution use(const std::function<Execution(Device&)>& work);

 private:
  /// False if the GPU has no room for its worker, and others are left to do the work there.
  bool keeps(Device& device);

  Driver driver_;
  bool has_one_for_each_thread_ = true;
  std::mutex mutex_;
  std::condition_variable returned_;
  std::vector<Device> idle_;
  /// By ordinal, with those that are lent.
  std::map<int, std::size_t> sizes_;
};

}  // namespace kerndiff
