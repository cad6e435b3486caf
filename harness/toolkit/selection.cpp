#include "harness/toolkit/selection.hpp"

#include <algorithm>
#include <map>

#include "harness/support/error.hpp"
#include "harness/support/text.hpp"
#include "harness/toolkit/discovery.hpp"

namespace kerndiff {
namespace {

class Selection {
 public:
  Selection(std::span<const Release> catalogue, const ToolkitCache& cache)
      : catalogued_(versions_in(catalogue)), cache_(cache) {}

  void add_item(std::string_view item) {
    const bool is_numeric = item.find_first_not_of("0123456789.") == std::string_view::npos &&
                            item.find_first_not_of('.') != std::string_view::npos;
    if (item.find('/') != std::string_view::npos ||
        (!is_numeric && std::filesystem::exists(item))) {
      add(toolkit_at(item));
      return;
    }
    for (const Version& version : expand_versions(item, known_versions(item))) {
      add_version(version);
    }
  }

  void add_default() {
    const std::vector<Toolkit> cached = cache_.list();
    for (const Toolkit& toolkit : cached.empty() ? others() : cached) {
      chosen_.emplace(toolkit.version, toolkit);
    }
    if (chosen_.empty()) {
      throw Error("there is no CUDA toolkit on this machine")
          .with_remedy(fmt::format("get one with `kerndiff toolkits install {}`",
                                   catalogued_.back().text()));
    }
  }

  std::vector<Toolkit> finish() const {
    if (!absent_.empty()) {
      throw Error("not installed: toolkit {}", join(absent_, ", "))
          .with_remedy(fmt::format("run `kerndiff toolkits install {}`", join(absent_, ",")));
    }
    std::vector<Toolkit> toolkits;
    for (const auto& [version, toolkit] : chosen_) {
      toolkits.push_back(toolkit);
    }
    return toolkits;
  }

 private:
  /// The catalogue decides what an item means, so that it means the same on every machine. Only a
  /// version that it lacks is looked for among the installations.
  std::vector<Version> known_versions(std::string_view item) {
    const std::optional<Version> prefix = Version::parse(item);
    const auto matches = [&](const Version& version) { return version.starts_with(*prefix); };
    if (!prefix || std::ranges::any_of(catalogued_, matches)) {
      return catalogued_;
    }
    std::vector<Version> present;
    std::ranges::transform(cache_.list(), std::back_inserter(present), &Toolkit::version);
    std::ranges::transform(others(), std::back_inserter(present), &Toolkit::version);
    return present;
  }

  void add_version(const Version& version) {
    if (const std::optional<Toolkit> cached = cache_.find(version)) {
      add(*cached);
    } else if (const auto other = std::ranges::find(others(), version, &Toolkit::version);
               other != others().end()) {
      add(*other);
    } else {
      absent_.push_back(version.text());
    }
  }

  void add(const Toolkit& toolkit) {
    const Toolkit& first = chosen_.emplace(toolkit.version, toolkit).first->second;
    if (first.nvrtc != toolkit.nvrtc) {
      throw Error("toolkits {} and {} are both {}, and results are keyed by version",
                  first.root.string(), toolkit.root.string(), toolkit.version.text())
          .with_remedy("give each a run of its own");
    }
  }

  /// Discovery reads every library that it finds, so it waits until it is needed.
  const std::vector<Toolkit>& others() {
    if (!others_) {
      others_ = discover_toolkits();
    }
    return *others_;
  }

  std::vector<Version> catalogued_;
  const ToolkitCache& cache_;
  std::optional<std::vector<Toolkit>> others_;
  std::map<Version, Toolkit> chosen_;
  std::vector<std::string> absent_;
};

}  // namespace

std::vector<Toolkit> select_toolkits(std::string_view set, std::span<const Release> catalogue,
                                     const ToolkitCache& cache) {
  Selection selection(catalogue, cache);
  if (set.empty()) {
    selection.add_default();
  } else {
    for (const std::string_view item : split(set, ',')) {
      selection.add_item(trim(item));
    }
  }
  return selection.finish();
}

std::string selector_of(const Toolkit& toolkit) {
  return toolkit.origin == Origin::path ? toolkit.root.string() : toolkit.version.text();
}

}  // namespace kerndiff
