#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/support/files.hpp"
#include "harness/toolkit/version.hpp"

namespace kerndiff {

/// A release that kerndiff can install.
struct Release {
  Version version;
  /// Pinned requirements for each client. Empty where that source lacks the release.
  std::vector<std::string> wheels;
  std::vector<std::string> conda_packages;
};

/// Oldest first.
std::vector<Release> read_catalogue(const Path& file);

/// The catalogue that comes with kerndiff.
std::vector<Release> built_in_catalogue();

/// The versions that one item of a SET means: "12.9.86", "12.9" for its newest patch, or
/// "12.0..13.4", where either end may be left out. Throws if it means none.
std::vector<Version> expand_versions(std::string_view item, std::span<const Version> known);

std::vector<Version> versions_in(std::span<const Release> catalogue);

/// The releases that a comma-separated SET of versions and ranges means, oldest first.
std::vector<Release> select_releases(std::string_view set, std::span<const Release> catalogue);

}  // namespace kerndiff
