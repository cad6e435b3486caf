#pragma once

#include <vector>

#include "harness/case/axes.hpp"

namespace kerndiff {

inline constexpr std::size_t buffer_size_limit = 256 * mebibyte;
inline constexpr std::size_t case_size_limit = 1024 * mebibyte;

/// Reads and validates the `args` of a combination, whose files are in `folder`. It allocates no
/// generated buffer.
std::vector<Argument> read_arguments(const Combination& combination, const Path& folder);

}  // namespace kerndiff
