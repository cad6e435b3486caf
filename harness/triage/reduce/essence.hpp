#pragma once

#include <string>
#include <string_view>

namespace kerndiff {

/// C++ without the white space that changes nothing. A line with a directive, a comment or a
/// literal that holds white space keeps its own.
std::string essence_of(std::string_view source);

/// Whether there are as many of each closing bracket as of its opening one.
bool is_balanced(std::string_view source);

}  // namespace kerndiff
