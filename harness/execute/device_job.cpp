#include "harness/execute/device_job.hpp"

#include <utility>

#include "harness/case/arch.hpp"
#include "harness/ptx/interface.hpp"

namespace kerndiff {
namespace {

/// A multiple of 256, so that buffers keep the alignment that the driver gives them.
constexpr std::size_t gpu_guard_bytes = 4096;

}  // namespace

DeviceJob::DeviceJob(const Case& test_case, const Setting& setting, const Symbols& symbols,
                     std::span<const Buffer> inputs)
    : script_(make_script(test_case, inputs, symbols)),
      limits_(setting.limits.for_run(test_case)),
      card_(setting.driver.device.is_chosen_card ? setting.driver.device.arch
                                                 : arch_number(setting.target.arch).value_or(0)) {
  script_.guard_bytes = setting.driver.device.is_emulator ? 0 : gpu_guard_bytes;
}

Execution DeviceJob::run(Device& device, std::string image, const Emulation& emulation,
                         bool in_new_context) const {
  ModuleLoad code{std::move(image), emulation, in_new_context};
  code.emulation.card = std::max(card_, arch_number(target_of(code.image)).value_or(0));
  return device.run(code, script_, limits_);
}

}  // namespace kerndiff
