#pragma once

// A kernel's parameters as the arguments of a manifest.

#include <optional>
#include <string_view>

#include "harness/jit/signature.hpp"
#include "harness/scaffold/debug_info.hpp"
#include "harness/scaffold/ptx_survey.hpp"
#include "harness/scaffold/slot.hpp"

namespace kerndiff {

/// With their names and types in the source. Nothing if the debug information lacks them.
std::optional<std::vector<Slot>> slots_in_debug_info(const DebugInfo& info, const Kernel& kernel);

/// A variable of the module as a buffer of its elements. Nothing if the debug information lacks it.
std::optional<Slot> slot_of_variable(const DebugInfo& info, const std::string& symbol);

/// With the names and types that NVVM IR gives, if `ir` is not empty, and for the rest with what
/// the PTX does with them.
std::vector<Slot> slots_in_code(const Kernel& kernel, const PtxSurvey& survey, std::string_view ir);

/// Makes the names valid and distinct, adds the padding that C's layout would not, and takes from
/// the survey what no declaration says.
std::vector<Slot> completed(std::vector<Slot> slots, const Kernel& kernel, const PtxSurvey& survey);

}  // namespace kerndiff
