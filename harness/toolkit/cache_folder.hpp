#pragma once

#include <string>
#include <utility>

#include "harness/support/files.hpp"

namespace kerndiff {

/// A folder of downloads that several processes share. Each entry is put together in its staging
/// folder, and appears and disappears by one rename.
class CacheFolder {
 public:
  explicit CacheFolder(Path path) : path_(std::move(path)) {}

  const Path& path() const { return path_; }
  Path staging(const std::string& name) const { return path_ / ".staging" / name; }

  /// Takes the entry's lock, and clears away what a killed process left in its staging folder.
  Descriptor lock(const std::string& name) const;

  /// False if it was not there.
  bool remove(const std::string& name) const;

 private:
  Path path_;
};

}  // namespace kerndiff
