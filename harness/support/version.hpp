#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace kerndiff {

/// A release of NVRTC, such as 12.9.86, or the start of one, such as 12.9.
struct Version {
  std::vector<int> parts;

  /// One to three numbers between dots.
  static std::optional<Version> parse(std::string_view text);

  /// An empty one stands for no limit, and is older than any release.
  bool empty() const { return parts.empty(); }
  std::string text() const;
  bool starts_with(const Version& prefix) const;

  auto operator<=>(const Version&) const = default;
};

/// "590.48.01" for a file such as libcuda.so.590.48.01, as NVIDIA names a driver's libraries. Empty
/// for any other.
std::string driver_version_in(const std::string& file);

}  // namespace kerndiff
