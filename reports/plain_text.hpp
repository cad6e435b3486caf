#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace kerndiff {

/// One line of valid UTF-8 that XML 1.0 can hold and that reads in its own order, of at most
/// `limit` bytes. What is in the way is spelled \xNN or \uNNNN. Markup is left to each format.
std::string plain_text(std::string_view text, std::size_t limit = 4000);

/// The same as the content of an HTML element, line by line.
std::string html_text(std::string_view text);

/// For Markdown: more backticks than `text` has in a row, and at least `least`.
std::string fence_for(std::string_view text, std::size_t least);

}  // namespace kerndiff
