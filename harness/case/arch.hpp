#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "harness/support/json_field.hpp"

namespace kerndiff {

/// 80 for "sm_80", 90 for "sm_90a". Nothing if the name is not an arch.
std::optional<int> arch_number(std::string_view arch);

/// Throws with its place if the field is no arch.
std::string read_arch(const JsonField& field);

/// Whether a compiler's option chooses the arch.
bool sets_arch(const std::string& option);

}  // namespace kerndiff
