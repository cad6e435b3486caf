#pragma once

#include <span>
#include <vector>

#include "harness/results/known.hpp"

namespace kerndiff {

/// The file of the built-in suite.
Path built_in_known_failures();

/// Throws "FILE: PLACE: CAUSE".
std::vector<KnownFailure> read_known(const Path& file);

/// Adds entries at the end of a file, which need not exist. All that it held stays as it was,
/// comments included.
void add_known(const Path& file, std::span<const KnownFailure> failures);

}  // namespace kerndiff
