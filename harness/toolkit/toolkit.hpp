#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "harness/support/files.hpp"
#include "harness/support/names.hpp"
#include "harness/support/version.hpp"

namespace kerndiff {

/// Who put a toolkit on this machine.
enum class Origin { cache, system, conda, pip, path };

constexpr auto names_of(Origin /*tag*/) {
  return std::to_array<std::string_view>({"cache", "system", "conda", "pip", "path"});
}

/// What a toolkit may have besides NVRTC. libdevice comes with libNVVM.
enum class Component { nvvm, nvjitlink };

inline constexpr std::array all_components{Component::nvvm, Component::nvjitlink};

constexpr auto names_of(Component /*tag*/) {
  return std::to_array<std::string_view>({"nvvm", "nvjitlink"});
}

/// As NVIDIA writes it.
constexpr std::string_view title_of(Component component) {
  return component == Component::nvvm ? "libNVVM" : "nvJitLink";
}

inline constexpr std::string_view libdevice_name = "libdevice.10.bc";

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
  /// Each is empty if it was not found.
  Path nvvm;
  Path libdevice;
  Path nvjitlink;
  Path nvcc;
  /// Whether nvcc was installed by itself, so that its profile leads to no headers.
  bool is_nvcc_apart = false;
  /// The headers that were added for NVIDIA's libraries. Only nvcc gets them.
  std::vector<Path> library_include_folders;

  const Path& library(Component component) const {
    return component == Component::nvvm ? nvvm : nvjitlink;
  }
  /// Whether all the files of the component are there.
  bool has(Component component) const;

  /// Where this release's builtins library must be.
  Path builtins() const;
  /// Where libdevice is looked for, which depends on where libNVVM is.
  std::vector<Path> libdevice_folders() const;
};

/// The prefix of its own, inside a toolkit's, that `toolkits install` gives a component.
Path added_prefix(const Path& prefix, Component component);

/// Finds the components of `toolkit`'s release in a prefix, for those that it does not have yet.
void find_components(Toolkit& toolkit, const Path& prefix);

/// The NVRTC libraries at `root`: the library itself, its folder, or a prefix laid out by NVIDIA's
/// installer, Debian, conda or pip.
std::vector<Path> find_nvrtc(const Path& root);

/// The full version, which only a banner inside the library holds. Nothing if there is no banner.
std::optional<Version> read_version(const Path& library);

/// Finds the files that belong with this library.
Toolkit make_toolkit(const Version& version, Origin origin, const Path& root, const Path& nvrtc);

/// The one toolkit at a path that the user gave. Throws if there is none, or several.
Toolkit toolkit_at(const Path& root);

}  // namespace kerndiff
