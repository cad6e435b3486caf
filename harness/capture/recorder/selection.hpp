#pragma once

#include <string>
#include <string_view>

namespace kerndiff::capture {

/// Whether one of the globs, one on each line, matches the symbol or its C++ name. That name may go
/// without its leading namespaces, its template arguments and its parameters.
bool is_selected(const std::string& symbol, std::string_view globs);

}  // namespace kerndiff::capture
