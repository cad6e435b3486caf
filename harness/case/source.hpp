#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/model/case.hpp"

namespace kerndiff {

inline constexpr std::size_t source_size_limit = 64 * mebibyte;
inline constexpr std::size_t source_count_limit = 64;

/// Throws with the cause if the file is no source, or cannot be read.
Source read_source(const Path& folder, const std::string& name);

/// Whether any of the case's sources is in this language.
bool uses(const Case& test_case, Language language);

/// Whether none of its sources is in another.
bool uses_only(const Case& test_case, Language language);

/// The digests of the headers that `source` includes, and of theirs: in quotes from `folder`, and
/// in any way from `include_folders`.
std::string digest_headers(const std::string& source, const Path& folder,
                           std::span<const Path> include_folders = {});

}  // namespace kerndiff
