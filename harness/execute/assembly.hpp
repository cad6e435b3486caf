#pragma once

// How far a case goes, and so who makes machine code of its PTX on the ptx route.

#include <string>

#include "harness/execute/setting.hpp"

namespace kerndiff {

bool expects(const Case& test_case, ErrorClass error_class);
bool reaches_launch(const Case& test_case);

/// Whether the case brings PTX for which the driver is the only compiler that there is.
bool has_unchecked_ptx(const Case& test_case, Route route);

bool reaches_device(const Case& test_case, Route route);

enum class Assembler {
  none,
  /// Its ptxas, because no driver's compiler will get the PTX.
  toolkit,
  /// Its JIT compiler, in the place of a load on a GPU.
  driver,
  /// The same beside that load, which does not hand its machine code out. It decides nothing.
  driver_beside_gpu,
};

Assembler assembler_of(const Case& test_case, Route route, const DeviceDescription& device);

/// The arch of the machine code: the setting's, or a later one that the PTX states or the GPU has.
std::string machine_arch(const Setting& setting, const Compilation& code);

}  // namespace kerndiff
