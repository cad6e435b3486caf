#pragma once

#include <vector>

#include "harness/case/array_file.hpp"
#include "harness/case/axes.hpp"

namespace kerndiff {

inline constexpr std::size_t buffer_size_limit = 256 * mebibyte;
inline constexpr std::size_t case_size_limit = 1024 * mebibyte;

/// Reads and validates the `args` of a combination, whose files are in `folder`. It allocates no
/// generated buffer, and keeps no array from a file.
std::vector<BufferSpec> read_arguments(const Combination& combination, ArrayFolder& folder);

}  // namespace kerndiff
