#pragma once

#include <span>
#include <string_view>
#include <vector>

#include "harness/toolkit/install.hpp"

namespace kerndiff {

/// The toolkits that a comma-separated SET of versions, ranges and paths means, oldest first.
/// A version comes from the cache, or else from another installation on this machine. An empty SET
/// means all in the cache or, if it has none, all others.
/// Throws if one is unknown or absent, or if two different ones have the same version.
std::vector<Toolkit> select_toolkits(std::string_view set, std::span<const Release> catalogue,
                                     const ToolkitCache& cache);

/// What selects this very toolkit again: its path if it was given as one, and else its version.
std::string selector_of(const Toolkit& toolkit);

}  // namespace kerndiff
