#pragma once

// The user-space libraries of real drivers, which need no root and change nothing on the system.

#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/toolkit/cache_folder.hpp"
#include "harness/toolkit/catalogue.hpp"
#include "harness/toolkit/debian.hpp"

namespace kerndiff {

/// A driver that kerndiff can install, from one of the two sources.
struct DriverRelease {
  /// As NVIDIA spells it: "590.48.01".
  std::string version;
  /// The newest CUDA that it supports: "13.1".
  std::string cuda_release;
  /// A requirement that pins the package's checksum.
  Packages conda;
  std::vector<DebianPackage> debian_packages;
};

/// Oldest first.
std::vector<DriverRelease> read_driver_catalogue(const Path& file);

/// Each driver is a folder of its libraries, which is whole or absent whatever happens to the
/// process.
class DriverCache {
 public:
  explicit DriverCache(Path folder = cache_folder() / "drivers") : folder_(std::move(folder)) {}

  /// Its folder.
  std::optional<Path> find(const std::string& version) const;

  /// Those of kerndiff's catalogue, and any other that is installed. Oldest first.
  std::vector<DriverRelease> known() const;

  /// Waits if another process is installing it. Throws with the cause.
  Path install(const DriverRelease& release) const;

  /// False if it was not there.
  bool remove(const std::string& version) const { return folder_.remove(version); }

 private:
  CacheFolder folder_;
};

/// Whether an item of a SET is a version or a range of them.
bool is_driver_version(std::string_view item);

/// Those that such an item means: "590.48.01", "590" for the newest of its branch, or "525..590".
/// Throws if it means none.
std::vector<DriverRelease> select_driver_releases(std::string_view item,
                                                  std::span<const DriverRelease> known);

/// The libcuda in a folder of a driver's libraries, or nothing.
std::optional<Path> find_libcuda(const Path& folder);

}  // namespace kerndiff
