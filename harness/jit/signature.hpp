#pragma once

// Matches a case with the code that was compiled for it.

#include <string>
#include <vector>

#include "harness/model/compilation.hpp"
#include "harness/model/script.hpp"
#include "harness/ptx/interface.hpp"

namespace kerndiff {

/// The kernel that a name means, or why it means none.
struct KernelChoice {
  std::string symbol;
  std::string problem;
};

/// Finds one of `kernels`, which are those of `code`, by symbol, C++ name or signature. Without
/// a name there must be only one.
KernelChoice choose_kernel(const std::string& name, const std::vector<Kernel>& kernels,
                           const Compilation& code);

/// The symbols that a case's script needs, or why the case does not fit the code.
struct Binding {
  Symbols symbols;
  /// It names the step, if the case has a list of them.
  std::string problem;
};

/// Finds the kernel of each step and the case's variables, and checks the arguments and sizes.
Binding bind_symbols(const Case& test_case, const Compilation& code);

}  // namespace kerndiff
