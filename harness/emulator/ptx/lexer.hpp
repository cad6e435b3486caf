#pragma once

#include <string_view>

namespace kerndiff::emulator {

struct Token {
  enum class Kind { name, dotted, number, string, punctuation, end };

  Kind kind = Kind::end;
  std::string_view text;  ///< As written: with its dot or its quotes.
  unsigned line = 1;
};

/// Reads PTX one token ahead. Whatever does not fit throws InvalidPtx.
class Lexer {
 public:
  explicit Lexer(std::string_view text);

  const Token& peek() const { return next_; }
  bool at(std::string_view text) const { return next_.text == text; }
  bool at(Token::Kind kind) const { return next_.kind == kind; }

  /// The next token, which must exist.
  Token take();
  /// Takes the next token only if it reads `text`.
  bool accept(std::string_view text);
  void expect(std::string_view text);
  std::string_view expect(Token::Kind kind, std::string_view description);
  void skip_past(std::string_view text);
  void skip_line(unsigned line);

  [[noreturn]] void fail_expecting(std::string_view description) const;

 private:
  void advance();
  void skip_blanks();
  std::string_view consume(std::size_t length);
  std::size_t word_length(bool is_number) const;
  std::size_t string_length() const;

  std::string_view rest_;
  unsigned line_ = 1;
  Token next_;
};

}  // namespace kerndiff::emulator
