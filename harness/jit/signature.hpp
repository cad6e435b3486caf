#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/case.hpp"

namespace kerndiff {

struct Parameter {
  /// Without its dot: "u64", "f32", or "b8" for a struct.
  std::string ptx_type;
  std::size_t size = 0;
  /// Set only where the PTX says so, which older compilers never do.
  bool is_pointer = false;
};

struct Kernel {
  std::string symbol;
  std::vector<Parameter> parameters;
};

std::vector<Kernel> kernels_in(std::string_view ptx);

/// "scale<float>" for the symbol of `void scale<float>(float*)`.
std::string source_name(const std::string& symbol);

/// The arch that PTX says it is for, or "" if it does not say.
std::string target_of(std::string_view ptx);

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
