#pragma once

#include <optional>
#include <string>

#include "reference/reference.hpp"

namespace kerndiff {

struct HostBuild {
  /// A shared object in the cache.
  Path library;
  /// Or the root cause, in one line, of why there is none.
  std::string failure;
  /// Whether its threads may hand each other values through volatile memory.
  bool uses_volatile = false;
};

/// With `forbidden`, the compiler may not rewrite a float operation by assuming a rounding mode.
/// g++ 12 then garbles constant float arrays, so such a build cannot stand on its own. With
/// `fused`, it fuses multiplies and adds, as NVRTC may.
enum class FloatFolding { allowed, forbidden, fused };

/// What a build checks as it runs.
enum class Instrument {
  none,
  /// AddressSanitizer and UBSan.
  address,
  /// MemorySanitizer and UBSan. Only clang has it.
  memory,
  /// It tells the worker of each access, so that races can be found.
  accesses,
  /// It tells the volatile ones apart, so that a reliance on lock step can be found.
  volatile_accesses,
};

/// Builds the kernel against the shim, unless the cache has it. Throws if there is no compiler.
HostBuild build_for_host(const Case& test_case, const HostSettings& settings, FloatFolding folding,
                         Instrument instrument = Instrument::none);

/// The program that can load such a build. Nothing if the compiler lacks the sanitizer's library.
std::optional<Path> worker_for(const HostSettings& settings, Instrument instrument);

}  // namespace kerndiff
