#include "harness/execute/device_job.hpp"

#include <utility>

namespace kerndiff {
namespace {

/// A multiple of 256, so that buffers keep the alignment that the driver gives them.
constexpr std::size_t gpu_guard_bytes = 4096;

KernelLaunch launch_of(const Case& test_case, std::span<const Buffer> inputs,
                       const Driver& driver) {
  KernelLaunch launch{.shape = test_case.steps[0].launch,
                      .guard_bytes = driver.device.is_emulator ? 0 : gpu_guard_bytes};
  for (std::size_t position = 0; position < inputs.size(); ++position) {
    const BufferSpec& argument = test_case.buffers[position];
    launch.arguments.push_back({argument.name, argument.by_value, inputs[position]});
  }
  return launch;
}

}  // namespace

KernelChoice kernel_of(const Case& test_case, const Compilation& code) {
  return choose_kernel(test_case, kernels_in(code.ptx), code.entry);
}

DeviceJob::DeviceJob(const Case& test_case, const Setting& setting, KernelChoice kernel,
                     std::span<const Buffer> inputs)
    : kernel_(std::move(kernel)),
      launch_(launch_of(test_case, inputs, setting.driver)),
      limits_(setting.limits.for_run(test_case)) {}

Execution DeviceJob::run(Device& device, std::string image, const Emulation& emulation,
                         bool in_new_context) const {
  return device.run({std::move(image), kernel_.symbol, emulation, in_new_context}, launch_,
                    limits_);
}

}  // namespace kerndiff
