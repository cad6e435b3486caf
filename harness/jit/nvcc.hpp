#pragma once

// nvcc as the compiler of CUDA C++, for files that have host code too. Only its device pass runs.

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/jit/checkup.hpp"
#include "harness/jit/options.hpp"
#include "harness/toolkit/nvcc_needs.hpp"

namespace kerndiff {

/// What came of one run of nvcc.
struct NvccRun {
  /// A compiler that nvcc started and that crashed counts as nvcc's own crash.
  Ending ending;
  std::string log;
  /// The bytes, the PTX behind a cubin, and the headers that it read.
  JitReply reply;
};

/// Throws for an option that the shell, which nvcc hands it to, would take for more than text.
void refuse_shell_text(const Case& test_case);

/// The case must have passed that check. `name_expressions` are kernels to instantiate.
NvccRun run_nvcc(const Order& order, const Source& source, Form output,
                 std::span<const std::string> name_expressions, const Limits& limits);

/// The symbol of each such kernel, from the PTX that came of it.
std::map<std::string, std::string> instantiations_in(std::string_view ptx,
                                                     std::span<const std::string> name_expressions);

/// A toolkit's nvcc, tried with a tiny kernel.
struct NvccFacts {
  Checkup checkup;
  /// The one that CUDAHOSTCXX names, or else the newest g++ that this release accepts.
  std::string host_compiler;
};

/// `arch` is one that the toolkit has.
NvccFacts check_nvcc(const Toolkit& toolkit, int arch);

NvccNeeds nvcc_needs_of(std::span<const Case> cases);

}  // namespace kerndiff
