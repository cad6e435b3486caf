#pragma once

// The definitions of buffers and values, under a manifest's `buffers` or in its `args`.

#include <span>
#include <string_view>
#include <vector>

#include "harness/case/array_file.hpp"
#include "harness/case/axes.hpp"

namespace kerndiff {

inline constexpr std::size_t buffer_size_limit = 256 * mebibyte;
inline constexpr std::size_t case_size_limit = 1024 * mebibyte;

/// The entries of one of those two lists. A rule gives a whole new list, or an object that replaces
/// keys of the entries that it names.
std::vector<Overlay> entries_of(const Overlay& manifest, std::string_view key);

/// All of a definition but its `pointers`. Its files are in `folder`. It allocates no generated
/// buffer, and keeps no array from a file.
BufferSpec read_buffer_spec(const Overlay& field, const Combination& combination,
                            ArrayFolder& folder);

/// From the keys `type` and `value`.
Buffer read_typed_value(const Overlay& field, const Combination& combination, ArrayFolder& folder);

/// Refuses definitions that cannot stand together. `fields` are those that they were read from.
void check_together(std::span<const BufferSpec> buffers, std::span<const Overlay> fields,
                    const Overlay& manifest);

}  // namespace kerndiff
