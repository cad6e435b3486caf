#include "harness/device/device_pool.hpp"

#include <algorithm>
#include <memory>

namespace kerndiff {
namespace {

constexpr unsigned most_gpu_workers = 8;

}  // namespace

DevicePool::DevicePool(const Driver& driver, unsigned threads) : driver_(driver) {
  const std::size_t most =
      driver.device.is_emulator ? threads : most_gpu_workers * driver.ordinals.size();
  has_one_for_each_thread_ = threads <= most;
  for (std::size_t worker = 0; worker < std::min<std::size_t>(threads, most); ++worker) {
    idle_.push_back(driver.make_device(worker));
  }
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
