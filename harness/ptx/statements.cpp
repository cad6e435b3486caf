#include "harness/ptx/statements.hpp"

#include <algorithm>
#include <set>

namespace kerndiff::ptx {
namespace {

/// Removes the first piece from `list`, with its separator, and returns it.
std::string_view take_piece(std::string_view& list, char separator) {
  const std::string_view piece = list.substr(0, list.find(separator));
  list.remove_prefix(std::min(piece.size() + 1, list.size()));
  return piece;
}

bool is_float_type(std::string_view word) {
  word.remove_prefix(word.starts_with('b') ? 1 : 0);
  return word.starts_with("f16") || word.starts_with("f32") || word.starts_with("f64");
}

bool is_among(std::string_view word, std::string_view choices) {
  while (!choices.empty()) {
    const std::string_view choice = take_piece(choices, '|');
    if (choice == word || choice == "*" || (choice == "<float>" && is_float_type(word))) {
      return true;
    }
  }
  return false;
}

/// A sub-space does not count, so `shared::cta` is among "shared".
bool has_one_among(std::string_view modifiers, std::string_view choices) {
  while (!modifiers.empty()) {
    const std::string_view modifier = take_piece(modifiers, '.');
    if (is_among(modifier.substr(0, modifier.find(':')), choices)) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::string_view Statement::opcode() const {
  return std::string_view(mnemonic).substr(0, mnemonic.find('.', 1));
}

std::string_view Statement::type() const {
  return std::string_view(mnemonic).substr(mnemonic.rfind('.') + 1);
}

std::string_view Statement::result_type() const {
  const std::string_view front =
      std::string_view(mnemonic).substr(0, is("cvt") ? mnemonic.rfind('.') : mnemonic.size());
  return front.substr(front.rfind('.') + 1);
}

std::vector<std::string_view> Statement::operands() const {
  std::vector<std::string_view> operands;
  for (Lexer lexer(operand_text); !lexer.is_done(); lexer.accept(",")) {
    const Token first = lexer.peek();
    for (int depth = 0; !lexer.is_done() && (depth > 0 || !lexer.at(",")); lexer.advance()) {
      depth += static_cast<int>(lexer.at("{") || lexer.at("[") || lexer.at("("));
      depth -= static_cast<int>(lexer.at("}") || lexer.at("]") || lexer.at(")"));
    }
    operands.push_back(lexer.text_since(first));
  }
  return operands;
}

bool Statement::is(std::string_view pattern) const {
  bool fits = is_among(opcode(), take_piece(pattern, ' '));
  while (fits && !pattern.empty()) {
    const std::string_view choices = take_piece(pattern, ' ');
    const bool is_negated = choices.starts_with('!');
    fits = is_negated != has_one_among(std::string_view(mnemonic).substr(opcode().size()),
                                       choices.substr(is_negated ? 1 : 0));
  }
  return fits;
}

bool Statement::is_any(std::initializer_list<std::string_view> patterns) const {
  return std::ranges::any_of(patterns, [&](std::string_view pattern) { return is(pattern); });
}

StatementReader::StatementReader(std::string_view text, unsigned first_line)
    : lexer_(text, first_line) {
  advance();
}

void StatementReader::advance() {
  const Token first = lexer_.peek();
  next_ = {.blanks = first.blanks, .line = first.line};
  if (lexer_.accept("{")) {
    next_.kind = Statement::Kind::open_scope;
  } else if (lexer_.accept("}")) {
    next_.kind = Statement::Kind::close_scope;
  } else if (lexer_.at(Token::Kind::dotted)) {
    read_directive();
  } else {
    read_instruction();
  }
  next_.text = lexer_.text_since(first);
}

void StatementReader::read_directive() {
  next_.kind = Statement::Kind::directive;
  next_.mnemonic = lexer_.take().text;
  const Token first = lexer_.peek();
  if (next_.is(".version|.target|.address_size|.file|.loc")) {
    skip_bare_operands();
  } else if (next_.is(".section")) {
    while (lexer_.at(Token::Kind::dotted) || lexer_.at(Token::Kind::name)) {
      lexer_.advance();
    }
    lexer_.skip_brackets("{", "}");
  } else {
    return read_through_semicolon();
  }
  next_.operand_text = lexer_.text_since(first);
}

/// These directives have no semicolon.
void StatementReader::skip_bare_operands() {
  do {
    lexer_.advance();
    while (lexer_.at(Token::Kind::number) || lexer_.at(Token::Kind::string)) {
      lexer_.advance();
    }
  } while (!next_.is(".loc") && lexer_.accept(","));
  // The rest of a `.loc` holds names, and ends with its line.
  const unsigned last_line = lexer_.at(",") ? lexer_.peek().line : 0;
  while (lexer_.peek().line == last_line && !lexer_.is_done()) {
    lexer_.advance();
  }
}

void StatementReader::read_instruction() {
  if (const Token first = lexer_.peek(); lexer_.accept("@")) {
    lexer_.accept("!");
    lexer_.advance();
    next_.guard = lexer_.text_since(first);
  }
  if (lexer_.at(Token::Kind::name)) {
    const std::string_view name = lexer_.take().text;
    if (lexer_.accept(":")) {
      next_.kind = Statement::Kind::label;
      next_.operand_text = name;
      return;
    }
    next_.mnemonic = name;
    while (lexer_.at(Token::Kind::dotted)) {
      next_.mnemonic += lexer_.take().text;
    }
  }
  read_through_semicolon();
}

/// Also stops at a brace of a scope, which ends a function's head, or a statement that is broken.
void StatementReader::read_through_semicolon() {
  const Token first = lexer_.peek();
  bool may_have_braces = next_.kind == Statement::Kind::instruction;
  while (!lexer_.is_done() && !lexer_.at(";") && !lexer_.at("}") &&
         (may_have_braces || !lexer_.at("{"))) {
    may_have_braces = may_have_braces || lexer_.at("=");
    if (lexer_.at("{")) {
      lexer_.skip_brackets("{", "}");
    } else if (lexer_.take().kind == Token::Kind::string && !next_.is(".pragma")) {
      // A function's head may hold a pragma, with a semicolon of its own.
      lexer_.accept(";");
    }
  }
  next_.operand_text = lexer_.text_since(first);
  lexer_.accept(";");
}

std::vector<std::string_view> symbols_in(std::string_view text) {
  std::vector<std::string_view> symbols;
  for (Lexer lexer(text); !lexer.is_done();) {
    const Token token = lexer.take();
    const bool has_dot = lexer.at(Token::Kind::dotted) && lexer.peek().blanks.empty();
    if (token.kind == Token::Kind::name && !has_dot) {
      symbols.push_back(token.text);
    }
  }
  return symbols;
}

bool has_instruction(std::string_view text, std::initializer_list<std::string_view> patterns) {
  StatementReader reader(text);
  while (!reader.is_done() && !reader.peek().is_any(patterns)) {
    reader.advance();
  }
  return !reader.is_done();
}

bool has_word(std::string_view text, std::string_view word) {
  // Most texts lack the word altogether, which a plain search tells much sooner.
  Lexer lexer(text.find(word) == std::string_view::npos ? "" : text);
  while (!lexer.is_done() && !lexer.at(word)) {
    lexer.advance();
  }
  return !lexer.is_done();
}

bool has_loop(std::string_view text) {
  std::set<std::string_view> labels;
  for (const Statement& statement : StatementReader(text)) {
    if (statement.kind == Statement::Kind::label) {
      labels.insert(statement.operand_text);
    } else if (statement.is("bra") && labels.contains(statement.operand_text)) {
      return true;
    }
  }
  return false;
}

std::string rewrite_statements(std::string_view text, const Rewriter& rewrite) {
  std::string rewritten;
  std::string_view rest = text;
  for (const Statement& statement : StatementReader(text)) {
    if (const std::optional<std::string> other = rewrite(statement)) {
      rewritten.append(rest.begin(), statement.text.begin()).append(*other);
      rest = {statement.text.end(), text.end()};
    }
  }
  return rewritten.append(rest);
}

}  // namespace kerndiff::ptx
