#include "reference/host/tokens.hpp"

#include <algorithm>
#include <array>
#include <cctype>
#include <utility>

namespace kerndiff {
namespace {

bool is_word_character(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

std::size_t length_of_gap(std::string_view text) {
  std::size_t end = 0;
  while (end < text.size()) {
    if (text[end] == '#') {
      end = std::min(text.find('\n', end), text.size());
    } else if (std::isspace(static_cast<unsigned char>(text[end])) != 0) {
      ++end;
    } else {
      break;
    }
  }
  return end;
}

/// A quote that its line does not close stands alone.
std::size_t length_of_quoted(std::string_view text) {
  for (std::size_t end = 1; end < text.size() && text[end] != '\n'; ++end) {
    if (text[end] == text[0]) {
      return end + 1;
    }
    end += text[end] == '\\' ? 1 : 0;
  }
  return 1;
}

std::size_t length_of_raw_string(std::string_view text, std::size_t quote) {
  const std::size_t opening = std::min(text.find('(', quote), text.size());
  const std::string closing = ")" + std::string(text.substr(quote + 1, opening - quote - 1)) + '"';
  const std::size_t found = text.find(closing, opening);
  return found == std::string_view::npos ? text.size() : found + closing.size();
}

std::size_t length_of_token(std::string_view text) {
  if (text.empty() || !is_word_character(text[0])) {
    const bool is_quote = text.starts_with('"') || text.starts_with('\'');
    return is_quote ? length_of_quoted(text) : std::min<std::size_t>(text.size(), 1);
  }
  const bool is_number = std::isdigit(static_cast<unsigned char>(text[0])) != 0;
  std::size_t end = 1;
  while (end < text.size() && (is_word_character(text[end]) || (is_number && text[end] == '\''))) {
    ++end;
  }
  constexpr auto raw_prefixes = std::to_array<std::string_view>({"R", "uR", "UR", "LR", "u8R"});
  const bool is_raw = end < text.size() && text[end] == '"' &&
                      std::ranges::count(raw_prefixes, text.substr(0, end)) > 0;
  return is_raw ? length_of_raw_string(text, end) : end;
}

}  // namespace

std::vector<Token> tokenize(std::string_view text) {
  const auto take = [&](std::size_t length) {
    return std::exchange(text, text.substr(length)).substr(0, length);
  };
  std::vector<Token> tokens;
  do {
    const std::string_view gap = take(length_of_gap(text));
    tokens.push_back({gap, std::string(take(length_of_token(text)))});
  } while (!tokens.back().text.empty());
  return tokens;
}

Token* find_token(Tokens tokens, std::string_view text) {
  const auto found = std::ranges::find(tokens, text, &Token::text);
  return found == tokens.end() ? nullptr : &*found;
}

bool is_identifier(const Token& token) {
  const auto first = static_cast<unsigned char>(token.text[0]);
  return (std::isalpha(first) != 0 || first == '_') && !token.text.ends_with('"');
}

std::size_t closing_bracket(Tokens tokens, std::size_t opening) {
  int depth = 0;
  for (std::size_t index = opening; index < tokens.size(); ++index) {
    const char first = tokens[index].text[0];
    depth += first == '(' || first == '[' || first == '{' ? 1 : 0;
    depth -= first == ')' || first == ']' || first == '}' ? 1 : 0;
    if (depth == 0) {
      return index;
    }
  }
  return tokens.size() - 1;
}

}  // namespace kerndiff
