#pragma once

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/support/files.hpp"

namespace kerndiff {

struct DeviceCode {
  /// Each version has a text for each file, and the first that builds serves. The first lacks most
  /// of the C++ library, which makes it several times as quick.
  std::vector<std::vector<std::string>> versions;
  bool says_volatile = false;
};

/// Cuts the preprocessed files of a program for nvcc down to their device code. Host functions and
/// variables go, so they never run, and what they use need not be declared. So does all that
/// cannot be reached from the names in `wanted`, if that is given. The standard library's own
/// `sinf`, `printf` and the like get other names, which leaves the shim's as the only ones.
DeviceCode device_code_of(std::span<const std::string> preprocessed, const Path& shim_folder,
                          const std::optional<std::string>& wanted);

}  // namespace kerndiff
