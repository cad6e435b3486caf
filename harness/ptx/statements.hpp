#pragma once

// PTX as a flat sequence of statements. This level takes any text, whether it is broken or newer
// than the parser, in linear time, and validates none. Every view points into that text.

#include <functional>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/ptx/lexer.hpp"

namespace kerndiff::ptx {

/// An instruction such as `@%p1 mul.rn.f32 %f1, %f2, %f3;`, a label, a brace of a scope, or a
/// directive. A declaration is a directive, and so are a function's head and a whole `.section`.
struct Statement {
  enum class Kind { instruction, directive, label, open_scope, close_scope };

  Kind kind = Kind::instruction;
  std::string_view text;    ///< All of it, with its guard and its semicolon.
  std::string_view blanks;  ///< The spaces and comments before it.
  unsigned line = 1;
  std::string_view guard;  ///< "@!%p1", or empty.
  /// "mul.rn.f32", or the first word of a directive.
  std::string mnemonic;
  /// What follows the mnemonic, without the semicolon. For a label, its name.
  std::string_view operand_text;

  /// "mul".
  std::string_view opcode() const;
  /// The last modifier: "f32".
  std::string_view type() const;
  /// The same, except that a conversion names the type of its result last but one.
  std::string_view result_type() const;
  /// Whatever stands in brackets or braces belongs to one operand.
  std::vector<std::string_view> operands() const;

  /// Whether the mnemonic fits a pattern such as "add|sub <float> !rn|rz". The first word lists
  /// opcodes, or is `*`. Each further word lists modifiers of which the mnemonic has one, in any
  /// place, or after `!` none. `<float>` stands for every f16, bf16, f32 and f64 type.
  bool is(std::string_view pattern) const;
  bool is_any(std::initializer_list<std::string_view> patterns) const;
};

/// Reads statements one ahead: `for (const Statement& statement : StatementReader(text))`. Each
/// token belongs to exactly one.
class StatementReader {
 public:
  explicit StatementReader(std::string_view text, unsigned first_line = 1);

  const Statement& peek() const { return next_; }
  bool is_done() const { return next_.text.empty(); }
  void advance();

  ReaderIterator<StatementReader> begin() { return {this}; }
  static std::default_sentinel_t end() { return {}; }

 private:
  void read_directive();
  void read_instruction();
  void read_through_semicolon();
  void skip_bare_operands();

  Lexer lexer_;
  Statement next_;
};

/// The names in a piece of text, without those that a dot follows, as in `add.s32` and `%tid.x`.
std::vector<std::string_view> symbols_in(std::string_view text);

/// Whether some statement fits one of these patterns of Statement::is.
bool has_instruction(std::string_view text, std::initializer_list<std::string_view> patterns);

/// Whether some token reads `word`, such as "vprintf" or ".shared".
bool has_word(std::string_view text, std::string_view word);

/// Whether some branch goes back to a label.
bool has_loop(std::string_view text);

using Rewriter = std::function<std::optional<std::string>(const Statement&)>;

/// The text with what `rewrite` gives, if anything, in the place of each statement.
std::string rewrite_statements(std::string_view text, const Rewriter& rewrite);

}  // namespace kerndiff::ptx
