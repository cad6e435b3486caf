#pragma once

// A buffer's rule as a manifest spells it.

#include <string_view>
#include <vector>

#include "harness/case/manifest_writer.hpp"
#include "harness/case/overlay.hpp"
#include "harness/model/case.hpp"

namespace kerndiff {

inline constexpr std::size_t term_count_limit = std::size_t{1} << 22;
inline constexpr std::size_t ignored_part_limit = 64;

/// `keys`, followed by those that belong to a rule.
std::vector<std::string_view> with_rule_keys(std::vector<std::string_view> keys);

/// Sets the buffer's rule, once its type, length and contents are known.
void read_rule_keys(const Overlay& field, BufferSpec& buffer);

/// Appends the keys that read back as `rule`.
void write_rule_keys(const Rule& rule, ArgumentKeys& keys);

/// For a buffer that does not state its result, in a case that has no host build.
void refuse_rules_without_host(const Overlay& field, const Rule& rule, bool has_toolkit);

}  // namespace kerndiff
