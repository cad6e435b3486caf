#pragma once

// What a case that nvcc builds needs beyond a release's usual parts.

#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "harness/toolkit/toolkit.hpp"

namespace kerndiff {

struct NvccNeeds {
  bool nvcc = false;
  /// The conda packages with the headers of NVIDIA's libraries that its host code includes.
  std::set<std::string> header_packages;
  /// Whether it needs those of all common libraries, as a build does whose sources are not known.
  bool common_headers = false;
};

/// The packages that `common_headers` means.
std::vector<std::string> common_header_packages();

/// For a header as an #include spells it. Nothing unless it belongs to one of NVIDIA's libraries.
std::optional<std::string> package_with_header(std::string_view header);

/// Where `toolkits install` puts nvcc, and one package of headers, inside a toolkit's prefix.
Path nvcc_prefix(const Path& prefix);
Path headers_prefix(const Path& prefix, const std::string& package);

/// Finds the nvcc of the installation at this prefix, and the headers that were added to it.
void find_nvcc(Toolkit& toolkit, const Path& prefix);

/// The nvcc directly in a prefix, or an empty path.
Path nvcc_in(const Path& prefix);

}  // namespace kerndiff
