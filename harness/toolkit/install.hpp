#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "harness/toolkit/catalogue.hpp"
#include "harness/toolkit/clients.hpp"
#include "harness/toolkit/nvcc_needs.hpp"
#include "harness/toolkit/toolkit.hpp"

namespace kerndiff {

/// The components that `release` has and `toolkit` lacks.
std::vector<Component> missing_components(const Toolkit& toolkit, const Release& release);

/// Whether `install` could add any of these to the toolkit, with the clients on this machine.
bool can_add(const Toolkit& toolkit, const Release& release, const NvccNeeds& needs);

/// The releases that kerndiff installed, side by side in one folder. A release's folder appears and
/// disappears by one rename, so it is whole or absent whatever happens to the process. So does
/// each component inside it, and adding one touches no file that is already there.
class ToolkitCache {
 public:
  explicit ToolkitCache(Path folder = cache_folder() / "toolkits") : folder_(std::move(folder)) {}

  std::optional<Toolkit> find(const Version& version) const;
  /// Oldest first.
  std::vector<Toolkit> list() const;

  /// Adds what is not there yet, and waits if another process is doing so. Without a `client` it
  /// tries pip and then conda. Throws with each client's complaint. A component that no client on
  /// this machine has a package for is left out.
  Toolkit install(const Release& release, std::optional<Client> client = std::nullopt,
                  const NvccNeeds& needs = {}) const;

  /// False if it was not there.
  bool remove(const Version& version) const { return folder_.remove(version.text()); }

 private:
  /// Has the first client that can install `packages` do so, lets `check` refuse or trim the
  /// result, and moves that to `destination`.
  void fetch(const Version& version, const Packages& packages, std::span<const Client> clients,
             const std::function<void(const Path& prefix)>& check, const Path& destination) const;

  CacheFolder folder_;
};

}  // namespace kerndiff
