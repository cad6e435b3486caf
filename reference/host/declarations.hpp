#pragma once

#include <string>
#include <vector>

#include "reference/host/tokens.hpp"

namespace kerndiff {

/// The outline of one declaration, as far as it shows without looking any name up. So
/// `dim3 block(16);` counts as a function without a body.
struct Declaration {
  /// All of it, with its body or semicolon.
  Tokens tokens;
  /// Where its specifiers start, after any `template <...>`.
  std::size_t start = 0;
  /// The names that it declares, enumerators too. Every operator is called "operator".
  std::vector<std::string> names;
  /// The `A` of `int A::size()`.
  std::string qualifier;
  /// The innermost namespace around it that has a name.
  std::string scope;
  /// A function's body with any initialisers of members, or a class's or enum's with its braces.
  Tokens body;
  /// It declares a class, an enum, an alias, a concept or a deduction guide.
  bool is_type = false;
  bool is_function = false;
  /// The object itself is const, and not just what it points to.
  bool is_const = false;
  bool has_initializer = false;

  /// Whether it has the word outside its body.
  bool says(std::string_view word) const;
};

/// The declarations of a file, those in namespaces too, or the members of a class.
std::vector<Declaration> split_declarations(Tokens tokens);

}  // namespace kerndiff
