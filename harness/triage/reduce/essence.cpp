#include "harness/triage/reduce/essence.hpp"

#include <algorithm>
#include <cctype>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

bool is_in_word(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

/// Whether the two might become one token if they touched.
bool would_fuse(char left, char right) {
  constexpr std::string_view operators = "+-*/%&|^<>=!:.";
  return (is_in_word(left) && is_in_word(right)) ||
         (operators.find(left) != operators.npos && operators.find(right) != operators.npos);
}

void append_line(std::string& essence, std::string_view line) {
  bool is_apart = true;
  bool is_in_string = false;
  for (const char character : line) {
    if (!is_in_string && std::isspace(static_cast<unsigned char>(character)) != 0) {
      is_apart = true;
      continue;
    }
    if (is_apart && !essence.empty() && would_fuse(essence.back(), character)) {
      essence += ' ';
    }
    is_in_string ^= character == '"' && !essence.ends_with('\\');
    is_apart = false;
    essence += character;
  }
}

}  // namespace

std::string essence_of(std::string_view source) {
  std::string essence;
  bool is_continued = false;
  for (const std::string_view whole : split(source, '\n')) {
    const std::string_view line = trim(whole);
    if (is_continued || line.starts_with('#') || line.find("//") != line.npos ||
        line.find("' '") != line.npos) {
      essence.append("\n").append(line).append("\n");
    } else {
      append_line(essence, line);
    }
    is_continued = line.ends_with('\\');
  }
  return essence;
}

bool is_balanced(std::string_view source) {
  return std::ranges::all_of(std::array{"()", "[]", "{}"}, [&](const char* pair) {
    return std::ranges::count(source, pair[0]) == std::ranges::count(source, pair[1]);
  });
}

}  // namespace kerndiff
