#pragma once

#include <vector>

#include "harness/case/case.hpp"
#include "harness/support/json_field.hpp"

namespace kerndiff {

inline constexpr std::size_t buffer_size_limit = 256 * mebibyte;
inline constexpr std::size_t case_size_limit = 1024 * mebibyte;

/// Reads and validates a manifest's `args`. It allocates no generated buffer.
std::vector<Argument> read_arguments(const JsonField& list);

}  // namespace kerndiff
