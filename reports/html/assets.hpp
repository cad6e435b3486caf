#pragma once

// The files in page/. They are compiled in, so that a packed program has them too.

#include <string_view>

namespace kerndiff {

/// With a {name} for each part.
extern const std::string_view page_frame;
extern const std::string_view page_style;
extern const std::string_view page_script;

}  // namespace kerndiff
