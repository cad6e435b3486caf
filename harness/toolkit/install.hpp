#pragma once

#include <array>
#include <optional>
#include <string_view>
#include <vector>

#include "harness/toolkit/catalogue.hpp"
#include "harness/toolkit/toolkit.hpp"

namespace kerndiff {

/// A kind of package client. `conda` stands for micromamba and mamba too.
enum class Client { pip, conda };

constexpr auto names_of(Client /*tag*/) {
  return std::to_array<std::string_view>({"pip", "conda"});
}

/// The releases that kerndiff installed, side by side in one folder. A release's folder appears and
/// disappears by one rename, so it is whole or absent whatever happens to the process.
class ToolkitCache {
 public:
  explicit ToolkitCache(Path folder = cache_folder() / "toolkits") : folder_(std::move(folder)) {}

  std::optional<Toolkit> find(const Version& version) const;
  /// Oldest first.
  std::vector<Toolkit> list() const;

  /// Does nothing if the release is there, and waits if another process is installing it. Without
  /// a `client` it tries pip and then conda. Throws with each client's complaint.
  Toolkit install(const Release& release, std::optional<Client> client = std::nullopt) const;

  /// False if it was not there.
  bool remove(const Version& version) const;

 private:
  /// Takes the release's lock, and clears away what a killed process left in its staging folder.
  Descriptor lock(const Version& version) const;
  Path staging(const Version& version) const;

  Path folder_;
};

}  // namespace kerndiff
