#pragma once

#include <optional>

#include "harness/support/json_field.hpp"
#include "harness/support/version.hpp"

namespace kerndiff {

/// A release such as "12.8" or "12.8.61". Empty if there is no such field.
Version read_release(const std::optional<JsonField>& field);

}  // namespace kerndiff
