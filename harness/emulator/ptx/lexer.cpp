#include "harness/emulator/ptx/lexer.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "harness/emulator/error.hpp"

namespace kerndiff::emulator {
namespace {

bool is_digit(char character) {
  return character >= '0' && character <= '9';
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

Lexer::Lexer(std::string_view text) : rest_(text) {
  advance();
}

Token Lexer::take() {
  if (at(Token::Kind::end)) {
    throw InvalidPtx(next_.line, "the text ends too soon");
  }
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

void Lexer::skip_past(std::string_view text) {
  while (!accept(text)) {
    take();
  }
}

void Lexer::skip_line(unsigned line) {
  while (next_.line == line && !at(Token::Kind::end)) {
    advance();
  }
}

void Lexer::fail_expecting(std::string_view description) const {
  const std::string found =
      at(Token::Kind::end) ? "the end of the text" : fmt::format("'{}'", next_.text);
  throw InvalidPtx(next_.line, fmt::format("expected {}, found {}", description, found));
}

void Lexer::advance() {
  skip_blanks();
  const auto read = [&](Token::Kind kind, std::size_t length) {
    next_ = {.kind = kind, .line = line_};
    next_.text = consume(length);
  };
  if (rest_.empty()) {
    return read(Token::Kind::end, 0);
  }
  const char first = rest_.front();
  if (is_digit(first)) {
    read(Token::Kind::number, word_length(true));
  } else if (is_word_character(first) || (first == '%' && word_length(false) > 1)) {
    read(Token::Kind::name, word_length(false));
  } else if (first == '.' && word_length(false) > 1) {
    read(Token::Kind::dotted, word_length(false));
  } else if (first == '"') {
    read(Token::Kind::string, string_length());
  } else if (first > ' ' && first <= '~') {
    read(Token::Kind::punctuation, rest_.starts_with("<<") || rest_.starts_with(">>") ? 2 : 1);
  } else {
    throw InvalidPtx(line_, fmt::format("stray byte {:#04x}", static_cast<unsigned char>(first)));
  }
}

void Lexer::skip_blanks() {
  while (true) {
    consume(rest_.find_first_not_of(" \t\n\r\f\v"));
    if (rest_.starts_with("//")) {
      consume(rest_.find('\n'));
    } else if (rest_.starts_with("/*")) {
      const std::size_t end = rest_.find("*/", 2);
      if (end == std::string_view::npos) {
        throw InvalidPtx(line_, "the comment never ends");
      }
      consume(end + 2);
    } else {
      return;
    }
  }
}

std::string_view Lexer::consume(std::size_t length) {
  const std::string_view text = rest_.substr(0, length);
  rest_.remove_prefix(text.size());
  line_ += static_cast<unsigned>(std::ranges::count(text, '\n'));
  return text;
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

std::size_t Lexer::string_length() const {
  for (std::size_t index = 1; index < rest_.size(); index += rest_[index] == '\\' ? 2 : 1) {
    if (rest_[index] == '"') {
      return index + 1;
    }
  }
  throw InvalidPtx(line_, "the string never ends");
}

}  // namespace kerndiff::emulator
