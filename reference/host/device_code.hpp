#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "harness/support/files.hpp"

namespace kerndiff {

/// Cuts a preprocessed file that was written for nvcc down to its device code. Host functions and
/// variables go, so they never run, and what they use need not be declared. So does all that
/// cannot be reached from the names in `wanted`, if that is given. The standard library's own
/// `sinf`, `printf` and the like get other names, which leaves the shim's as the only ones.
std::string device_code_of(std::string_view preprocessed, const Path& shim_folder,
                           const std::optional<std::string>& wanted);

}  // namespace kerndiff
