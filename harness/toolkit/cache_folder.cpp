#include "harness/toolkit/cache_folder.hpp"

namespace kerndiff {

Descriptor CacheFolder::lock(const std::string& name) const {
  Descriptor held = wait_for_lock(path_ / ".locks" / name);
  std::filesystem::remove_all(staging(name));
  return held;
}

bool CacheFolder::remove(const std::string& name) const {
  const Descriptor held = lock(name);
  if (!std::filesystem::exists(std::filesystem::symlink_status(path_ / name))) {
    return false;
  }
  const ScratchFolder scratch(staging(name));
  std::filesystem::rename(path_ / name, scratch.path() / "removed");
  return true;
}

}  // namespace kerndiff
