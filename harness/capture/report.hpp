#pragma once

// What came of a capture.

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "harness/capture/format/recording.hpp"
#include "harness/model/result.hpp"
#include "harness/support/ending.hpp"

namespace kerndiff::capture {

/// All the arrays of one case, and of one folder of cases.
inline constexpr std::size_t max_case_bytes = 64 * mebibyte;
inline constexpr std::size_t max_folder_bytes = 2048 * mebibyte;

/// Why a launch that was recorded makes no case.
enum class Unsuitable {
  library_kernel,
  device_runtime,
  stored_handles,
  no_compile,
  unsupported,
  device_fault,
  hazard,
  undefined,
  too_slow,
  too_large,
  folder_full,
  no_effect,
  no_rule,
  no_reference,
  error,
};

struct Omission {
  std::variant<Obstacle, Unsuitable> cause;
  /// One line, or empty.
  std::string detail;
};

struct CaseReport {
  /// From the folder of cases.
  Path manifest;
  /// On the emulator, with the capture's own toolkit. Nothing for a case that was there before.
  std::optional<Verdict> verdict;
  /// That of the verdict.
  std::string arch;
  bool is_cut = false;
  /// How a GPU's results differed from the emulator's, or empty.
  std::string gpu_difference;
  /// The further cases with inputs that reach more of the kernel.
  std::size_t widened = 0;
};

struct KernelReport {
  /// As the source spells it.
  std::string name;
  /// The name of its file, or empty if that is unknown.
  std::string source;
  std::uint64_t launches = 0;
  std::vector<CaseReport> cases;
  /// It counts only if there are no cases.
  Omission omission;
};

struct CaptureReport {
  Ending ending;
  std::vector<KernelReport> kernels;
};

}  // namespace kerndiff::capture
