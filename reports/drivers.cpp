#include "reports/drivers.hpp"

#include <fmt/core.h>

namespace kerndiff {
namespace {

std::string describe_device(const DriverRecord& driver) {
  if (driver.only_compiled()) {
    return fmt::format(
        "CUDA {}; its JIT compiler got the PTX, which then ran on the CPU; its machine code was "
        "not run",
        driver.cuda_release);
  }
  if (driver.is_emulated) {
    return "PTX runs on the CPU";
  }
  const std::size_t count = driver.ordinals.size();
  const std::string& module = driver.kernel_module_version;
  return fmt::format(
      "{}{}, {}CUDA {}{}", count > 1 ? fmt::format("{} x ", count) : "", driver.device,
      driver.arch.empty() ? "" : driver.arch + ", ", driver.cuda_release,
      module.empty() || module == driver.version ? "" : ", on kernel module " + module);
}

}  // namespace

std::string describe(const DriverRecord& driver, const RunRecord& run) {
  std::string text = describe_device(driver);
  if (!driver.name.ends_with(driver.version)) {
    text = fmt::format("version {}, {}", driver.version, text);
  }
  for (const DriverUpgrade& upgrade :
       run.baseline ? run.baseline->upgrades : std::vector<DriverUpgrade>{}) {
    if (upgrade.name == driver.name && upgrade.to == driver.version) {
      text += "; the baseline had version " + upgrade.from;
    }
  }
  return text;
}

}  // namespace kerndiff
