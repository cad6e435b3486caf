#include "harness/device/device_pool.hpp"

#include <algorithm>
#include <memory>

namespace kerndiff {
namespace {

constexpr unsigned most_gpu_workers = 8;

}  // namespace

DevicePool::DevicePool(const Driver& driver, unsigned threads)
    : driver_(driver),
      has_one_for_each_thread_(driver.device.is_emulator || threads <= most_gpu_workers) {
  const unsigned size = has_one_for_each_thread_ ? threads : most_gpu_workers;
  std::generate_n(std::back_inserter(idle_), size, [&] { return driver.make_device(); });
}

Execution DevicePool::use(const std::function<Execution(Device&)>& work) {
  std::unique_lock lock(mutex_);
  returned_.wait(lock, [&] { return !idle_.empty(); });
  Device device = std::move(idle_.back());
  idle_.pop_back();
  lock.unlock();

  const auto give_back = [&](Device* lent) {
    lock.lock();
    idle_.push_back(std::move(*lent));
    returned_.notify_one();
  };
  const std::unique_ptr<Device, decltype(give_back)> loan(&device, give_back);
  return work(device);
}

}  // namespace kerndiff
