#pragma once

#include <string>

#include "harness/support/files.hpp"

namespace kerndiff {

inline constexpr std::size_t source_size_limit = 64 * mebibyte;

/// The digests of the headers that `source` includes in quotes from `folder`, and of theirs.
std::string digest_headers(const std::string& source, const Path& folder);

}  // namespace kerndiff
