#pragma once

// What a driver's libraries tell without a GPU, inside the worker process.

#include <string>

#include "harness/model/execution.hpp"
#include "harness/support/shared_library.hpp"

namespace kerndiff {

/// Throws CannotStart.
SharedLibrary open_driver_library(const std::string& name);

/// Its files and versions. It loads the driver's JIT compiler, which the driver then finds loaded
/// when it asks for one by name.
DeviceDescription identify(const SharedLibrary& libcuda, bool is_emulator);

}  // namespace kerndiff
