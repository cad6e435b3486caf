#pragma once

#include <optional>
#include <string_view>

namespace kerndiff {

/// 80 for "sm_80", 90 for "sm_90a". Nothing if the name is not an arch.
std::optional<int> arch_number(std::string_view arch);

}  // namespace kerndiff
