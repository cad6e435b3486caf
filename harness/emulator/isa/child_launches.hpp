#pragma once

// The part of cuda_device_runtime_api.h with which kernels launch kernels.

#include "harness/emulator/isa/device_runtime.hpp"

namespace kerndiff::emulator {

const RuntimeFunction* find_launch_function(std::string_view name);

}  // namespace kerndiff::emulator
