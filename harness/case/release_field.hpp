#pragma once

#include <optional>
#include <vector>

#include "harness/support/json_field.hpp"

namespace kerndiff {

/// The parts of a release such as "12.8" or "12.8.61". Empty if there is no such field.
std::vector<int> read_release(const std::optional<JsonField>& field);

}  // namespace kerndiff
