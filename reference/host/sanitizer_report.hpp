#pragma once

#include <string>
#include <string_view>

namespace kerndiff {

/// The first objection in what the sanitizers printed, in one line, or "". The shim's own
/// arithmetic is left out, since it wraps and saturates on purpose, as the intrinsics do.
std::string first_objection(std::string_view printed, std::string_view shim_folder);

}  // namespace kerndiff
