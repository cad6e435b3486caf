#pragma once

// The options that a program gave to a library, sorted into what a manifest takes and the rest.

#include <string>
#include <vector>

namespace kerndiff::capture {

struct SortedOptions {
  /// Those that a manifest takes, one word each.
  std::vector<std::string> kept;
  /// Such as "sm_80", also for a virtual arch. Empty if none was given.
  std::string arch;
  std::vector<std::string> include_folders;
  std::vector<std::string> pre_includes;
  /// Whether LTO IR comes out, or for nvJitLink goes in.
  bool is_lto = false;
  bool is_relocatable = false;
  bool links_to_ptx = false;
  bool uses_precompiled_headers = false;
  /// The same compile without LTO and without precompiled headers.
  std::vector<std::string> plain;
};

/// NVRTC, libNVVM and nvJitLink have no spelling to which they give different meanings.
SortedOptions sort_options(const std::vector<std::string>& words);

}  // namespace kerndiff::capture
