#pragma once

#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace kerndiff {

/// A name, a literal or one character of punctuation in preprocessed C++.
struct Token {
  /// The white space and directives before it.
  std::string_view gap;
  std::string text;
};

using Tokens = std::span<Token>;

/// Fine enough to tell names and brackets from the insides of literals. The last token is empty.
std::vector<Token> tokenize(std::string_view text);

Token* find_token(Tokens tokens, std::string_view text);

bool is_identifier(const Token& token);

/// Where the bracket at `opening` is closed, or else the last position.
std::size_t closing_bracket(Tokens tokens, std::size_t opening);

}  // namespace kerndiff
