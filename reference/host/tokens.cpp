#include "reference/host/tokens.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cctype>

namespace kerndiff {
namespace {

std::string_view consume(std::string_view& text, const RE2& pattern) {
  re2::StringPiece rest(text.data(), text.size());
  RE2::Consume(&rest, pattern);
  const std::string_view consumed = text.substr(0, text.size() - rest.size());
  text.remove_prefix(consumed.size());
  return consumed;
}

}  // namespace

std::vector<Token> tokenize(std::string_view text) {
  static const RE2 gap(R"((?:\s|#.*)*)", RE2::Latin1);
  static const RE2 raw_opening(R"((?:u8|[uUL])?R"[^(]*\()", RE2::Latin1);
  static const RE2 token(R"("(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'|\d(?:'?\w)*|\w+|\S)",
                         RE2::Latin1);
  std::vector<Token> tokens;
  do {
    Token& next = tokens.emplace_back(Token{consume(text, gap)});
    next.text = consume(text, raw_opening);
    if (next.text.empty()) {
      next.text = consume(text, token);
      continue;
    }
    const std::size_t start = next.text.find('"') + 1;
    const std::string closing = ")" + next.text.substr(start, next.text.size() - start - 1) + '"';
    const std::size_t length = std::min(text.find(closing) + closing.size(), text.size());
    next.text += text.substr(0, length);
    text.remove_prefix(length);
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
