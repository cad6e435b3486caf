#pragma once

#include "harness/case/case.hpp"

namespace kerndiff {

inline constexpr std::size_t manifest_size_limit = 64 * mebibyte;
inline constexpr std::size_t source_size_limit = 64 * mebibyte;

/// Reads a manifest and its source, as a case given by its file. Throws "FILE: KEY: CAUSE".
Case read_case(const Path& manifest);

}  // namespace kerndiff
