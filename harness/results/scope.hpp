#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/result.hpp"
#include "harness/support/version.hpp"

namespace kerndiff {

/// Both ends count, with all the releases that start with them. An empty end is open.
struct ReleaseRange {
  Version first;
  Version last;

  /// "12.9.86", "12.9", "12.0..13.4", "13.1.." or "..12.6".
  static std::optional<ReleaseRange> parse(std::string_view text);

  bool holds(const Version& release) const;
  std::string text() const;
};

/// Some of a matrix's results. Names may be globs, and an empty list takes all.
struct Scope {
  std::vector<std::string> cases;
  std::vector<ReleaseRange> toolkits;
  std::vector<std::string> drivers;
  /// Of the newest CUDA that the driver supports.
  std::vector<ReleaseRange> driver_releases;
  std::vector<std::string> devices;
  std::vector<std::string> archs;
  std::vector<Route> routes;
  std::vector<std::string> option_sets;
  std::vector<Depth> depths;
  /// The driver's own, such as 550.163.01.
  std::vector<ReleaseRange> driver_versions;

  /// An empty `driver_release` lies in no range.
  bool covers(const ResultKey& key, Depth depth, std::string_view driver_release) const;
};

}  // namespace kerndiff
