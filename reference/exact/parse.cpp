#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>
#include <utility>

#include "harness/support/text.hpp"
#include "reference/exact/expression.hpp"
#include "reference/exact/functions.hpp"

namespace kerndiff {
namespace {

using Kind = Expression::Kind;

constexpr std::size_t longest_text = 4096;
constexpr int deepest_nesting = 64;
/// A call is evaluated at every corner of its operands' intervals.
constexpr std::size_t most_operands = 8;

struct FormulaToken {
  enum class Kind { number, name, symbol, end };

  Kind kind = Kind::end;
  std::string_view text;
  std::size_t column = 0;
};

struct Operator {
  enum class Kind { either, both, compare, arithmetic };

  std::string_view symbol;
  int precedence;
  Kind kind;
  Comparison comparison;
};

constexpr auto operators = std::to_array<Operator>({
    {"||", 1, Operator::Kind::either},
    {"&&", 2, Operator::Kind::both},
    {"==", 3, Operator::Kind::compare, {.equal = true}},
    {"!=", 3, Operator::Kind::compare, {.less = true, .greater = true, .unordered = true}},
    {"<", 4, Operator::Kind::compare, {.less = true}},
    {"<=", 4, Operator::Kind::compare, {.less = true, .equal = true}},
    {">", 4, Operator::Kind::compare, {.greater = true}},
    {">=", 4, Operator::Kind::compare, {.equal = true, .greater = true}},
    {"+", 5, Operator::Kind::arithmetic},
    {"-", 5, Operator::Kind::arithmetic},
    {"*", 6, Operator::Kind::arithmetic},
    {"/", 6, Operator::Kind::arithmetic},
    {"%", 6, Operator::Kind::arithmetic},
});

template <class... Arguments>
[[noreturn]] void fail(std::size_t column, fmt::format_string<Arguments...> format,
                       Arguments&&... arguments) {
  const std::string cause = fmt::format(format, std::forward<Arguments>(arguments)...);
  throw ExpressionError{fmt::format("column {}: {}", column, printable(cause))};
}

std::vector<FormulaToken> tokenize_formula(std::string_view text) {
  // As in C, a number takes all that looks like part of one, and is checked afterwards.
  static const RE2 token(R"(\s*(?:(0[xX](?:[pP][-+]|[\w.])*|\.?\d(?:[eE][-+]|[\w.])*))"
                         R"(|(\w+)|([=!<>]=|&&|\|\||[\x80-\xff]+|\S)))",
                         RE2::Latin1);
  std::vector<FormulaToken> tokens;
  re2::StringPiece rest(text.data(), text.size());
  std::array<re2::StringPiece, 3> groups;
  while (RE2::Consume(&rest, token, &groups[0], &groups[1], &groups[2])) {
    const auto* found = std::ranges::find_if(groups, [](auto group) { return !group.empty(); });
    tokens.push_back({static_cast<FormulaToken::Kind>(found - groups.data()),
                      {found->data(), found->size()},
                      static_cast<std::size_t>(found->data() - text.data()) + 1});
  }
  tokens.push_back({FormulaToken::Kind::end, "", text.size() + 1});
  return tokens;
}

bool is_number(const std::string& text) {
  static const RE2 number(
      R"((\d+\.?\d*|\.\d+)([eE][-+]?\d+)?)"
      R"(|0[xX]([[:xdigit:]]+\.?[[:xdigit:]]*|\.[[:xdigit:]]+)([pP][-+]?\d+)?)");
  return RE2::FullMatch(text, number);
}

Expression literal(std::string text) {
  return {.text = std::move(text)};
}

template <class... Operand>
Expression node(Kind kind, Operand... operands) {
  Expression made{.kind = kind};
  (made.operands.push_back(std::move(operands)), ...);
  return made;
}

template <class... Operand>
Expression call(std::string_view name, Operand... operands) {
  Expression made = node(Kind::call, std::move(operands)...);
  made.function = find_function(name);
  return made;
}

Expression truth(Expression value) {
  return node(Kind::choice, std::move(value), literal("1"), literal("0"));
}

Expression combine(const Operator& sign, Expression left, Expression right) {
  switch (sign.kind) {
    case Operator::Kind::either:
      return node(Kind::choice, std::move(left), literal("1"), truth(std::move(right)));
    case Operator::Kind::both:
      return node(Kind::choice, std::move(left), truth(std::move(right)), literal("0"));
    case Operator::Kind::arithmetic:
      return call(sign.symbol, std::move(left), std::move(right));
    case Operator::Kind::compare:
      break;
  }
  Expression made = node(Kind::compare, std::move(left), std::move(right));
  made.comparison = sign.comparison;
  return made;
}

/// Recursive descent over C's grammar.
class Parser {
 public:
  Parser(std::string_view text, std::span<const BufferSpec> arguments, std::size_t count)
      : tokens_(tokenize_formula(text)), arguments_(arguments), count_(count) {}

  Expression whole() {
    Expression expression = conditional(0);
    if (next().kind != FormulaToken::Kind::end) {
      expected("an operator");
    }
    return expression;
  }

 private:
  const FormulaToken& next() const { return tokens_[position_]; }

  bool accept(std::string_view symbol) {
    const bool found = next().text == symbol;
    position_ += found ? 1 : 0;
    return found;
  }

  void require(std::string_view symbol) {
    if (!accept(symbol)) {
      expected(fmt::format("'{}'", symbol));
    }
  }

  [[noreturn]] void expected(std::string_view what) const {
    if (next().kind == FormulaToken::Kind::end) {
      fail(next().column, "expected {}, but the expression ends", what);
    }
    fail(next().column, "expected {}, not '{}'", what, next().text);
  }

  Expression conditional(int depth) {
    Expression condition = binary(depth, 1);
    if (!accept("?")) {
      return condition;
    }
    Expression chosen = conditional(depth + 1);
    require(":");
    return node(Kind::choice, std::move(condition), std::move(chosen), conditional(depth + 1));
  }

  Expression binary(int depth, int lowest_precedence) {
    Expression left = unary(depth);
    while (true) {
      const auto* sign = std::ranges::find(operators, next().text, &Operator::symbol);
      if (sign == operators.end() || sign->precedence < lowest_precedence) {
        return left;
      }
      ++position_;
      left = combine(*sign, std::move(left), binary(depth, sign->precedence + 1));
    }
  }

  Expression unary(int depth) {
    if (depth > deepest_nesting) {
      fail(next().column, "the expression nests more than {} deep", deepest_nesting);
    }
    if (accept("+")) {
      return unary(depth + 1);
    }
    if (accept("-")) {
      return call("unary -", unary(depth + 1));
    }
    if (accept("!")) {
      return node(Kind::choice, unary(depth + 1), literal("0"), literal("1"));
    }
    return primary(depth);
  }

  Expression primary(int depth) {
    if (accept("(")) {
      Expression inner = conditional(depth + 1);
      require(")");
      return inner;
    }
    const FormulaToken token = next();
    if (token.kind != FormulaToken::Kind::number && token.kind != FormulaToken::Kind::name) {
      expected("a value");
    }
    ++position_;
    if (token.kind == FormulaToken::Kind::name) {
      return accept("(") ? function_call(token, depth) : variable(token, depth);
    }
    if (!is_number(std::string(token.text))) {
      fail(token.column, "'{}' is not a number", token.text);
    }
    return literal(std::string(token.text));
  }

  Expression function_call(const FormulaToken& name, int depth) {
    Expression made = call(name.text);
    if (made.function == nullptr) {
      const std::string_view stem = name.text.substr(0, name.text.size() - 1);
      if (name.text.ends_with('f') && find_function(stem) != nullptr) {
        fail(name.column, "unknown function '{}'; write '{}' for any type", name.text, stem);
      }
      fail(name.column, "unknown function '{}'", name.text);
    }
    do {
      made.operands.push_back(conditional(depth + 1));
    } while (accept(","));
    require(")");
    const std::size_t given = made.operands.size();
    const std::size_t arity = made.function->arity;
    if (arity != MathFunction::any_arity && given != arity) {
      fail(name.column, "'{}' takes {}, not {}", name.text, counted(arity, "argument"), given);
    }
    if (given > most_operands) {
      fail(name.column, "'{}' takes at most {} arguments, not {}", name.text, most_operands, given);
    }
    return made;
  }

  Expression variable(const FormulaToken& name, int depth) {
    const auto argument = std::ranges::find(arguments_, name.text, &BufferSpec::name);
    if (argument == arguments_.end()) {
      if (name.text != "i" && name.text != "pi") {
        fail(name.column, "unknown name '{}'", name.text);
      }
      return node(name.text == "i" ? Kind::index : Kind::pi);
    }
    if (!argument->has_input()) {
      fail(name.column, "'{}' has no input to read", name.text);
    }
    Expression element = node(Kind::element, subscript(name, *argument, depth));
    element.column = name.column;
    element.text = name.text;
    element.argument = argument - arguments_.begin();
    return element;
  }

  Expression subscript(const FormulaToken& name, const BufferSpec& argument, int depth) {
    if (accept("[")) {
      Expression index = conditional(depth + 1);
      require("]");
      return index;
    }
    if (argument.count != count_ && argument.count != 1) {
      fail(name.column, "'{0}' has {1} elements and the output has {2}; index it, as in {0}[i]",
           name.text, argument.count, count_);
    }
    return argument.count == count_ ? node(Kind::index) : literal("0");
  }

  std::vector<FormulaToken> tokens_;
  std::size_t position_ = 0;
  std::span<const BufferSpec> arguments_;
  std::size_t count_;
};

}  // namespace

Expression parse_expression(std::string_view text, std::span<const BufferSpec> arguments,
                            std::size_t count) {
  if (text.size() > longest_text) {
    fail(longest_text + 1, "the expression is longer than {} characters", longest_text);
  }
  return Parser(text, arguments, count).whole();
}

}  // namespace kerndiff
