#pragma once

// A case's options, as each library takes them.

#include "harness/jit/protocol.hpp"
#include "harness/model/compilation.hpp"
#include "harness/toolkit/toolkit.hpp"

namespace kerndiff {

/// All that decides what a compile gives.
struct Order {
  const Toolkit& toolkit;
  const Case& test_case;
  const Target& target;
  Build build = Build::own;
  /// For nvcc to preprocess with.
  std::string host_compiler;

  /// The working folder of every step.
  Path folder() const { return test_case.source().path.parent_path(); }
  /// What the compilers call a file or folder of the case, so that no message holds its folder.
  std::string short_name(const Path& path) const { return path.lexically_relative(folder()); }
};

/// What every compile of this toolkit's NVRTC gets.
Options common_nvrtc_options(const Toolkit& toolkit);

/// What NVRTC and nvcc spell alike: all but the arch, the output and the folders of headers.
Options cuda_options(const Order& order, Form output);
Options nvrtc_options(const Order& order, const Source& source, Form output);
Options nvvm_options(const Order& order, Form output);
Options link_options(const Order& order, Form output);

/// Whether the case's own build is no more optimised than Build::debug.
bool is_unoptimised(const Case& test_case);

/// The compiles of a request: those of the case's `after`, and then `options` alone.
std::vector<Options> with_history(const Case& test_case, const Options& options);

}  // namespace kerndiff
