#pragma once

// Packages from Debian's archive, unpacked without root and without Debian's own tools.

#include <cstdint>
#include <span>
#include <string>

#include "harness/support/files.hpp"

namespace kerndiff {

inline constexpr const char* debian_mirror_variable = "KERNDIFF_DEBIAN_MIRROR";

struct DebianPackage {
  /// From the archive's root: "pool/non-free/n/...".
  std::string file;
  std::uint64_t bytes = 0;
  std::string sha256;
};

/// Puts the packages' files under `prefix`, and works in the folder that holds it. They come from
/// the mirror that the variable names, or else from the one that apt uses. Throws, and unpacks
/// nothing of a package that is not the one described.
void unpack_debian_packages(std::span<const DebianPackage> packages, const Path& prefix);

}  // namespace kerndiff
