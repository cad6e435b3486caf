#pragma once

// A buffer's `tensor_map` in a manifest.

#include <string>

#include "harness/model/case.hpp"
#include "harness/support/json_field.hpp"

namespace kerndiff {

/// Throws for a map that does not fit the buffer, or that a driver would refuse.
TensorMap read_tensor_map(const JsonField& field, const BufferSpec& buffer);

std::string tensor_map_text(const TensorMap& map);

}  // namespace kerndiff
