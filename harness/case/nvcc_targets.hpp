#pragma once

// Which one of an nvcc command's targets to build.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kerndiff {

/// An arch without its "sm_", "compute_" or "lto_".
struct Architecture {
  int number = 0;
  /// "a" for code that runs on this arch alone, "f" for its family, or empty.
  std::string suffix;

  std::string text() const { return std::to_string(number) + suffix; }
  bool runs_on(const Architecture& device) const;
};

/// The first that the text names.
std::optional<Architecture> architecture_in(const std::string& text);

/// What a command's -arch, -code and -gencode ask for.
struct NvccTargets {
  /// The virtual archs, which decide __CUDA_ARCH__.
  std::vector<Architecture> sources;
  /// Whether it says native, all or all-major.
  bool means_any = false;
  bool has_lto = false;
  /// Whether it has a value that is best left to nvcc to refuse.
  bool is_malformed = false;
};

/// Takes those options out of the words.
NvccTargets take_targets(std::vector<std::string>& words);

/// The newest that runs on the device, else the oldest. The device's own if none is named.
Architecture choose_target(const NvccTargets& targets, const Architecture& device);

}  // namespace kerndiff
