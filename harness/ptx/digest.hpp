#pragma once

#include <string>
#include <string_view>

namespace kerndiff {

/// The same for two modules that differ only in what `diff_ptx` leaves out, and in the names that a
/// compiler makes up for strings, constants and anonymous namespaces.
std::string ptx_digest(std::string_view text);

}  // namespace kerndiff
