#include "harness/device/device_pool.hpp"

#include <algorithm>
#include <memory>
#include <tuple>
#include <utility>

namespace kerndiff {
namespace {

constexpr unsigned most_gpu_workers = 8;

}  // namespace

DevicePool::DevicePool(Driver driver, unsigned threads) : driver_(std::move(driver)) {
  const std::size_t on_each_gpu = driver_.device.is_exclusive ? 1 : most_gpu_workers;
  const std::size_t most =
      driver_.device.is_emulator ? threads : on_each_gpu * driver_.ordinals.size();
  has_one_for_each_thread_ = threads <= most;
  for (std::size_t worker = 0; worker < std::min<std::size_t>(threads, most); ++worker) {
    ++sizes_[idle_.emplace_back(driver_.make_device(worker)).ordinal()];
  }
}

bool DevicePool::keeps(Device& device) {
  try {
    device.prepare();
    return true;
  } catch (const CannotStart& error) {
    const std::lock_guard lock(mutex_);
    std::size_t& size = sizes_[device.ordinal()];
    if (error.problem.kind != DriverProblem::Kind::gpu_in_use || size == 1) {
      throw;
    }
    --size;
    return false;
  }
}

Execution DevicePool::use(const std::function<Execution(Device&)>& work) {
  const auto give_back = [this](Device* lent) {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(*lent));
    returned_.notify_one();
  };
  while (true) {
    std::unique_lock lock(mutex_);
    returned_.wait(lock, [&] { return !idle_.empty(); });
    Device device = std::move(idle_.back());
    idle_.pop_back();
    lock.unlock();

    std::unique_ptr<Device, decltype(give_back)> loan(&device, give_back);
    const auto turn = device.take_turn();
    if (keeps(device)) {
      return work(device);
    }
    std::ignore = loan.release();
  }
}

}  // namespace kerndiff
