#pragma once

#include <vector>

#include "harness/model/case.hpp"
#include "harness/support/json_field.hpp"

namespace kerndiff {

inline constexpr std::size_t manifest_size_limit = 64 * mebibyte;
/// Each combination of a manifest's axes holds a copy of its values and its sources.
inline constexpr std::size_t expansion_size_limit = 256 * mebibyte;
inline constexpr unsigned context_limit = 64;

/// The cases of a manifest, as given by its file: each name starts with the file's stem.
/// Throws "FILE: KEY: CAUSE".
std::vector<Case> read_manifest(const JsonField& root, const Path& manifest);

/// The first of them, with its arrays in memory.
Case read_case(const Path& manifest);

}  // namespace kerndiff
