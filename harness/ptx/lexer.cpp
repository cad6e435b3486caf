#include "harness/ptx/lexer.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cstdlib>
#include <string>

#include "harness/ptx/error.hpp"

namespace kerndiff::ptx {
namespace {

bool is_digit(char character) {
  return character >= '0' && character <= '9';
}

bool is_space(char character) {
  return character == ' ' || (character >= '\t' && character <= '\r');
}

bool is_word_character(char character) {
  const int lower = character | 0x20;
  return (lower >= 'a' && lower <= 'z') || is_digit(character) || character == '_' ||
         character == '$';
}

bool is_decimal(std::string_view text) {
  return text.find_first_not_of("0123456789.") == std::string_view::npos;
}

}  // namespace

std::uint64_t Token::integer() const {
  return kind == Kind::number ? std::strtoull(std::string(text).c_str(), nullptr, 0) : 0;
}

Lexer::Lexer(std::string_view text, unsigned first_line) : rest_(text), next_{.line = first_line} {
  advance();
}

std::string_view Lexer::text_since(const Token& first) const {
  return {first.text.begin(), std::max(first.text.begin(), next_.blanks.begin())};
}

Token Lexer::take() {
  const Token token = next_;
  advance();
  return token;
}

bool Lexer::accept(std::string_view text) {
  const bool found = at(text);
  if (found) {
    advance();
  }
  return found;
}

void Lexer::skip_brackets(std::string_view opening, std::string_view closing) {
  for (int depth = accept(opening) ? 1 : 0; depth > 0 && !is_done(); advance()) {
    depth += static_cast<int>(at(opening)) - static_cast<int>(at(closing));
  }
}

void Lexer::expect(std::string_view text) {
  if (!accept(text)) {
    fail_expecting(fmt::format("'{}'", text));
  }
}

std::string_view Lexer::expect(Token::Kind kind, std::string_view description) {
  if (!at(kind)) {
    fail_expecting(description);
  }
  return take().text;
}

std::string_view Lexer::expect_any() {
  refuse_broken_token();
  if (is_done()) {
    throw ParseError::invalid(next_.line, "the text ends too soon");
  }
  return take().text;
}

void Lexer::fail_expecting(std::string_view description) const {
  refuse_broken_token();
  const std::string found = is_done() ? "the end of the text" : fmt::format("'{}'", next_.text);
  throw ParseError::invalid(next_.line, fmt::format("expected {}, found {}", description, found));
}

void Lexer::refuse_broken_token() const {
  if (!at(Token::Kind::broken)) {
    return;
  }
  const auto first = static_cast<unsigned char>(next_.text.front());
  throw ParseError::invalid(next_.line, first == '"'   ? "the string never ends"
                                        : first == '/' ? "the comment never ends"
                                                       : fmt::format("stray byte {:#04x}", first));
}

void Lexer::advance() {
  skip_blanks();
  if (rest_.empty()) {
    return read(Token::Kind::end, 0);
  }
  const char first = rest_.front();
  if (is_digit(first)) {
    read(Token::Kind::number, word_length(true));
  } else if (is_word_character(first)) {
    read(Token::Kind::name, word_length(false));
  } else if (const std::size_t length = first == '%' || first == '.' ? word_length(false) : 1;
             length > 1) {
    read(first == '%' ? Token::Kind::name : Token::Kind::dotted, length);
  } else if (first == '"') {
    read_string();
  } else if (rest_.starts_with("/*")) {
    read(Token::Kind::broken, rest_.size());
  } else if (first > ' ' && first <= '~') {
    read(Token::Kind::punctuation, rest_.starts_with("<<") || rest_.starts_with(">>") ? 2 : 1);
  } else {
    read(Token::Kind::broken, 1);
  }
}

void Lexer::skip_blanks() {
  std::size_t length = 0;
  while (length < rest_.size()) {
    const std::string_view ahead = rest_.substr(length);
    if (is_space(ahead.front())) {
      ++length;
    } else if (ahead.starts_with("//")) {
      length += std::min(ahead.find('\n'), ahead.size());
    } else if (const std::size_t close = ahead.starts_with("/*") ? ahead.find("*/", 2) : 0;
               close != 0 && close != std::string_view::npos) {
      length += close + 2;
    } else {
      break;
    }
  }
  next_.blanks = rest_.substr(0, length);
  next_.line += static_cast<unsigned>(std::ranges::count(next_.blanks, '\n'));
  rest_.remove_prefix(length);
}

void Lexer::read(Token::Kind kind, std::size_t length) {
  next_.kind = kind;
  next_.text = rest_.substr(0, length);
  rest_.remove_prefix(length);
}

void Lexer::read_string() {
  std::size_t length = 1;
  for (bool is_escaped = false; length < rest_.size() && rest_[length] != '\n'; ++length) {
    if (rest_[length] == '"' && !is_escaped) {
      return read(Token::Kind::string, length + 1);
    }
    is_escaped = rest_[length] == '\\' && !is_escaped;
  }
  read(Token::Kind::broken, length);
}

std::size_t Lexer::word_length(bool is_number) const {
  std::size_t length = 1;
  while (length < rest_.size()) {
    const char character = rest_[length];
    const bool is_exponent_sign = (character == '+' || character == '-') &&
                                  (rest_[length - 1] | 0x20) == 'e' &&
                                  is_decimal(rest_.substr(0, length - 1));
    if (is_word_character(character) || (is_number && (character == '.' || is_exponent_sign))) {
      ++length;
    } else if (rest_.front() == '.' && rest_.substr(length).starts_with("::")) {
      length += 2;
    } else {
      break;
    }
  }
  return length;
}

}  // namespace kerndiff::ptx
