#pragma once

#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/toolkit/toolkit.hpp"

namespace kerndiff {

/// Pinned requirements for each client. Empty where that source lacks them.
struct Packages {
  std::vector<std::string> wheels;
  std::vector<std::string> conda_packages;

  bool empty() const { return wheels.empty() && conda_packages.empty(); }
};

/// A release that kerndiff can install.
struct Release {
  Version version;
  /// Of NVRTC and the headers.
  std::vector<std::string> wheels;
  std::vector<std::string> conda_packages;
  /// Those that the release has.
  std::map<Component, Packages> components;
  /// Of its libdevice, which bears no version. Empty if it is not known.
  std::string libdevice_digest;
  /// These are installed only for a case that needs them.
  Packages nvcc;
};

/// Oldest first.
std::vector<Release> read_catalogue(const Path& file);

/// The catalogue that comes with kerndiff.
std::vector<Release> built_in_catalogue();

/// What versions are of, for the errors about them.
struct Product {
  std::string_view noun = "toolkit";
  std::string_view forms = "a version (12.9 or 12.9.86), a range (12.0..13.4) or a path";
};

/// The versions that one item of a SET means: "12.9.86", "12.9" for its newest patch, or
/// "12.0..13.4", where either end may be left out. Throws if it means none.
std::vector<Version> expand_versions(std::string_view item, std::span<const Version> known,
                                     const Product& product = {});

std::vector<Version> versions_in(std::span<const Release> catalogue);

/// The releases that a comma-separated SET of versions and ranges means, oldest first.
std::vector<Release> select_releases(std::string_view set, std::span<const Release> catalogue);

}  // namespace kerndiff
