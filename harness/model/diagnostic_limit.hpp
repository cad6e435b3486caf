#pragma once

#include <cstddef>

namespace kerndiff {

/// Of different errors, and again of different warnings. Later ones are only in the log.
inline constexpr std::size_t diagnostic_limit = 256;

}  // namespace kerndiff
