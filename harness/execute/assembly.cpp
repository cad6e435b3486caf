#include "harness/execute/assembly.hpp"

#include "harness/case/arch.hpp"
#include "harness/case/source.hpp"
#include "harness/ptx/interface.hpp"

namespace kerndiff {

bool expects(const Case& test_case, ErrorClass error_class) {
  return test_case.expect && test_case.expect->error_class == error_class;
}

bool reaches_launch(const Case& test_case) {
  return test_case.launches() && !expects(test_case, ErrorClass::compile) &&
         !expects(test_case, ErrorClass::link) && !expects(test_case, ErrorClass::load);
}

bool has_unchecked_ptx(const Case& test_case, Route route) {
  return route == Route::ptx && uses(test_case, Language::ptx);
}

bool reaches_device(const Case& test_case, Route route) {
  return test_case.sweep || reaches_launch(test_case) || expects(test_case, ErrorClass::load) ||
         has_unchecked_ptx(test_case, route);
}

Assembler assembler_of(const Case& test_case, Route route, const DeviceDescription& device) {
  if (route != Route::ptx || expects(test_case, ErrorClass::compile) ||
      expects(test_case, ErrorClass::link)) {
    return Assembler::none;
  }
  if (device.is_emulator) {
    return device.has_jit_calls ? Assembler::driver : Assembler::toolkit;
  }
  if (!reaches_device(test_case, route)) {
    return Assembler::toolkit;
  }
  return device.has_jit_calls && !expects(test_case, ErrorClass::load)
             ? Assembler::driver_beside_gpu
             : Assembler::none;
}

std::string machine_arch(const Setting& setting, const Compilation& code) {
  const auto& [arch, route] = setting.target;
  const std::string stated = route == Route::ptx ? target_of(code.ptx) : "";
  const DeviceDescription& device = setting.driver.device;
  if (route == Route::ptx && !device.is_emulator && device.arch > arch_number(stated)) {
    return setting.driver.default_arch();
  }
  return arch_number(stated) >= arch_number(arch) ? stated : arch;
}

}  // namespace kerndiff
