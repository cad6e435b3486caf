#pragma once

#include <cstddef>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/support/descriptor.hpp"

namespace kerndiff {

using Path = std::filesystem::path;

inline constexpr std::size_t mebibyte = std::size_t{1} << 20;

/// The bytes of a regular file. Throws if it cannot be read or is larger than `limit`.
std::string read_file(const Path& path, std::size_t limit = 256 * mebibyte);

/// Creates or replaces a file, and its folder. A reader sees the old contents or the new ones.
void write_file(const Path& path, std::string_view contents);

/// The paths below `folder` that match a shell pattern, braces included.
std::vector<Path> find_paths(const Path& folder, std::string_view pattern);

/// A part of this installation, such as "share/kerndiff/cases", found relative to the program.
Path installed_path(std::string_view relative);

/// The per-user cache: $KERNDIFF_CACHE, else kerndiff in $XDG_CACHE_HOME or ~/.cache.
Path cache_folder();

/// An environment variable that is set and not empty.
std::optional<std::string> environment(const char* name);

/// A new empty folder that is removed with this object.
class ScratchFolder {
 public:
  explicit ScratchFolder(const Path& parent = std::filesystem::temp_directory_path());
  ScratchFolder(const ScratchFolder&) = delete;
  ScratchFolder& operator=(const ScratchFolder&) = delete;
  ~ScratchFolder();

  const Path& path() const { return path_; }

 private:
  Path path_;
};

/// Takes an exclusive lock, which lasts until the descriptor closes or the process dies. The
/// descriptor is not open if another process holds the lock.
Descriptor try_lock(const Path& lock_file);

/// Like try_lock, but waits for the holder.
Descriptor wait_for_lock(const Path& lock_file);

}  // namespace kerndiff
