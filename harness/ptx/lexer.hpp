#pragma once

#include <cstdint>
#include <iterator>
#include <string_view>

namespace kerndiff::ptx {

struct Token {
  /// A `broken` token is a stray byte, or a string or comment that never ends.
  enum class Kind { name, dotted, number, string, punctuation, broken, end };

  Kind kind = Kind::end;
  std::string_view text;    ///< As written: with its dot or its quotes.
  std::string_view blanks;  ///< The spaces and comments before it.
  unsigned line = 1;

  /// The value of an integer literal, or 0 for any other token.
  std::uint64_t integer() const;
};

/// Lets a range-based loop consume a reader.
template <class Reader>
struct ReaderIterator {
  Reader* reader;

  const auto& operator*() const { return reader->peek(); }
  void operator++() { reader->advance(); }
  bool operator==(std::default_sentinel_t /*end*/) const { return reader->is_done(); }
};

/// Reads any text as PTX tokens, one ahead and in linear time. The tokens point into the text.
/// Only the `expect` functions, which are for the parser, can fail: they throw ParseError.
class Lexer {
 public:
  explicit Lexer(std::string_view text, unsigned first_line = 1);

  const Token& peek() const { return next_; }
  bool at(std::string_view text) const { return next_.text == text; }
  bool at(Token::Kind kind) const { return next_.kind == kind; }
  bool is_done() const { return at(Token::Kind::end); }
  /// The text from the start of `first` to the end of the last token that was taken.
  std::string_view text_since(const Token& first) const;

  void advance();
  Token take();
  /// Takes the next token only if it reads `text`.
  bool accept(std::string_view text);
  /// If the next token is `opening`, takes everything through the `closing` that matches it.
  void skip_brackets(std::string_view opening, std::string_view closing);

  ReaderIterator<Lexer> begin() { return {this}; }
  static std::default_sentinel_t end() { return {}; }

  void expect(std::string_view text);
  std::string_view expect(Token::Kind kind, std::string_view description);
  std::string_view expect_any();
  [[noreturn]] void fail_expecting(std::string_view description) const;

 private:
  void skip_blanks();
  void read(Token::Kind kind, std::size_t length);
  void read_string();
  std::size_t word_length(bool is_number) const;
  void refuse_broken_token() const;

  std::string_view rest_;
  Token next_;
};

}  // namespace kerndiff::ptx
