#pragma once

#include "harness/case/overlay.hpp"
#include "harness/model/case.hpp"

namespace kerndiff {

inline constexpr std::size_t term_count_limit = std::size_t{1} << 22;
inline constexpr std::size_t ignored_part_limit = 64;

/// Reads a buffer's `tolerance`, `sum`, `unordered` and `ignore`, once its type and length are
/// known.
void read_rule_keys(const Overlay& field, BufferSpec& argument);

}  // namespace kerndiff
