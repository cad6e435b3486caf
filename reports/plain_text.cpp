#include "reports/plain_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/locale/utf.hpp>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// Separators of lines, overrides of direction, and the two that XML forbids.
bool is_in_the_way(char32_t point) {
  return (point >= 0x2028 && point <= 0x202e) || (point >= 0x2066 && point <= 0x2069) ||
         point == 0xfffe || point == 0xffff;
}

}  // namespace

std::string plain_text(std::string_view text, std::size_t limit) {
  if (std::ranges::all_of(text, [](char letter) { return letter >= ' ' && letter <= '~'; })) {
    return shortened(text, limit);
  }
  const std::string valid = printable(shortened(text, limit));
  std::string shown;
  for (auto end = valid.begin(); end != valid.end();) {
    const auto start = end;
    const auto point = boost::locale::utf::utf_traits<char>::decode_valid(end);
    shown += is_in_the_way(point) ? fmt::format("\\u{:04x}", static_cast<unsigned>(point))
                                  : std::string(start, end);
  }
  return shortened(shown, limit);
}

std::string html_text(std::string_view text) {
  std::vector<std::string> lines;
  for (const std::string_view line : split(text, '\n')) {
    lines.push_back(replaced(replaced(plain_text(line), "&", "&amp;"), "<", "&lt;"));
  }
  return join(lines, "\n");
}

std::string fence_for(std::string_view text, std::size_t least) {
  std::size_t run = 0;
  for (const char letter : text) {
    run = letter == '`' ? run + 1 : 0;
    least = std::max(least, run + 1);
  }
  std::string fence(least, '`');
  return fence;
}

}  // namespace kerndiff
