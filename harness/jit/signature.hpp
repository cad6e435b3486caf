#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "harness/model/case.hpp"
#include "harness/ptx/interface.hpp"

namespace kerndiff {

/// "scale<float>" for the symbol of `void scale<float>(float*)`.
std::string source_name(const std::string& symbol);

/// The kernel that a case launches, or why the case does not fit the code.
struct KernelChoice {
  std::string symbol;
  std::string problem;
};

/// Finds the case's kernel, by symbol or C++ name, and checks the arguments against it. `entry` is
/// the symbol that the compiler gave for the case's name expression, if it gave one.
KernelChoice choose_kernel(const Case& test_case, const std::vector<Kernel>& kernels,
                           std::string_view entry = {});

}  // namespace kerndiff
