#pragma once

// A buffer's `texture` or `surface` in a manifest.

#include <string>

#include "harness/model/case.hpp"
#include "harness/support/json_field.hpp"

namespace kerndiff {

/// Throws for one that does not fit the buffer, or that a driver would refuse.
TextureSpec read_texture(const JsonField& field, const BufferSpec& buffer, bool is_surface);

std::string texture_text(const TextureSpec& texture);

}  // namespace kerndiff
