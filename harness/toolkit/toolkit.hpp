#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "harness/support/files.hpp"
#include "harness/support/names.hpp"
#include "harness/toolkit/version.hpp"

namespace kerndiff {

/// Who put a toolkit on this machine.
enum class Origin { cache, system, conda, pip, path };

constexpr auto names_of(Origin /*tag*/) {
  return std::to_array<std::string_view>({"cache", "system", "conda", "pip", "path"});
}

/// One release's files on this machine.
struct Toolkit {
  Version version;
  Origin origin = Origin::path;
  /// The folder or file that it was found from.
  Path root;
  /// Without symbolic links.
  Path nvrtc;
  /// Empty if the headers were not installed.
  std::vector<Path> include_folders;

  /// Where this release's builtins library must be.
  Path builtins() const;
};

/// The NVRTC libraries at `root`: the library itself, its folder, or a prefix laid out by NVIDIA's
/// installer, Debian, conda or pip.
std::vector<Path> find_nvrtc(const Path& root);

/// The full version, which only a banner inside the library holds. Nothing if there is no banner.
std::optional<Version> read_version(const Path& nvrtc);

/// Finds the files that belong with this library.
Toolkit make_toolkit(const Version& version, Origin origin, const Path& root, const Path& nvrtc);

/// The one toolkit at a path that the user gave. Throws if there is none, or several.
Toolkit toolkit_at(const Path& root);

}  // namespace kerndiff
