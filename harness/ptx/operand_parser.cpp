#include "harness/ptx/operand_parser.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <bit>
#include <charconv>
#include <memory>

#include "harness/ptx/error.hpp"

namespace kerndiff::ptx {
namespace {

using Form = Operand::Form;
using Bits = std::uint64_t;

constexpr unsigned max_nesting = 64;

struct BinaryOperator {
  std::string_view text;
  int precedence;
  Bits (*apply)(Bits, Bits);
};

constexpr auto binary_operators = std::to_array<BinaryOperator>({
    {"|", 1, [](Bits a, Bits b) { return a | b; }},
    {"^", 2, [](Bits a, Bits b) { return a ^ b; }},
    {"&", 3, [](Bits a, Bits b) { return a & b; }},
    {"<<", 4, [](Bits a, Bits b) { return b < 64 ? a << b : 0; }},
    {"+", 5, [](Bits a, Bits b) { return a + b; }},
    {"-", 5, [](Bits a, Bits b) { return a - b; }},
    {"*", 6, [](Bits a, Bits b) { return a * b; }},
});

/// These depend on the signedness of their operands, which is not tracked.
constexpr auto other_operators =
    std::to_array<std::string_view>({"/", "%", ">>", "<", ">", "=", "!", "?"});

[[noreturn]] void refuse_expression(const Lexer& lexer) {
  throw ParseError::unsupported(
      fmt::format("the constant expression on line {}", lexer.peek().line));
}

template <class Number, class... Base>
Number convert(const Token& token, std::string_view digits, Base... base) {
  Number number{};
  const char* const end = std::to_address(digits.end());
  const auto result = std::from_chars(std::to_address(digits.begin()), end, number, base...);
  if (result.ec != std::errc{} || result.ptr != end) {
    throw ParseError::invalid(token.line, fmt::format("'{}' is not a number", token.text));
  }
  return number;
}

Operand parse_number(Lexer& lexer) {
  const Token token = lexer.peek();
  std::string_view text = lexer.expect(Token::Kind::number, "an operand");
  if (text.ends_with('U')) {
    text.remove_suffix(1);
  }
  switch (text.size() > 2 && text.front() == '0' ? text[1] | 0x20 : 0) {
    case 'x':
      return {.value = convert<Bits>(token, text.substr(2), 16)};
    case 'b':
      return {.value = convert<Bits>(token, text.substr(2), 2)};
    case 'f':
      return {.form = Form::float32, .value = convert<std::uint32_t>(token, text.substr(2), 16)};
    case 'd':
      return {.form = Form::float64, .value = convert<Bits>(token, text.substr(2), 16)};
    default:
      if (text.find_first_of(".eE") != std::string_view::npos) {
        return {.form = Form::float64, .value = std::bit_cast<Bits>(convert<double>(token, text))};
      }
      return {.value = convert<Bits>(token, text, text.front() == '0' ? 8 : 10)};
  }
}

Operand negate(Operand operand) {
  operand.negate();
  return operand;
}

Operand parse_expression(Lexer& lexer, int precedence, unsigned depth);

Operand parse_unary(Lexer& lexer, unsigned depth) {
  if (depth > max_nesting || lexer.at(Token::Kind::dotted)) {
    refuse_expression(lexer);
  }
  if (lexer.accept("(")) {
    Operand inner = parse_expression(lexer, 0, depth + 1);
    lexer.expect(")");
    return inner;
  }
  if (lexer.accept("+")) {
    return parse_unary(lexer, depth + 1);
  }
  if (lexer.accept("-")) {
    return negate(parse_unary(lexer, depth + 1));
  }
  if (lexer.at("!") || lexer.at("~")) {
    const bool is_logical = lexer.take().text == "!";
    const Operand inner = parse_unary(lexer, depth + 1);
    if (inner.form == Form::name && is_logical) {
      return negate(inner);
    }
    if (inner.form != Form::integer) {
      refuse_expression(lexer);
    }
    return {.value = is_logical ? Bits{inner.value == 0} : ~inner.value};
  }
  if (lexer.accept("WARP_SZ")) {
    return {.value = 32};
  }
  if (!lexer.at(Token::Kind::name)) {
    return parse_number(lexer);
  }
  Operand operand{.form = Form::name, .name = lexer.take().text};
  if (lexer.at(Token::Kind::dotted)) {
    operand.selector = lexer.take().text.substr(1);
  }
  return operand;
}

Operand parse_expression(Lexer& lexer, int precedence, unsigned depth) {
  Operand left = parse_unary(lexer, depth);
  while (true) {
    const auto* found =
        std::ranges::find(binary_operators, lexer.peek().text, &BinaryOperator::text);
    const bool starts_pair = left.form == Form::name && lexer.at("|");
    if (found == binary_operators.end() || found->precedence <= precedence || starts_pair) {
      break;
    }
    lexer.take();
    if (lexer.at(found->text) && (lexer.at("&") || lexer.at("|"))) {
      refuse_expression(lexer);
    }
    const Operand right = parse_expression(lexer, found->precedence, depth + 1);
    const bool is_offset = left.form == Form::name && (found->text == "+" || found->text == "-");
    if (right.form != Form::integer || (left.form != Form::integer && !is_offset)) {
      refuse_expression(lexer);
    }
    left.value = found->apply(left.value, right.value);
  }
  if (std::ranges::count(other_operators, lexer.peek().text) != 0) {
    refuse_expression(lexer);
  }
  return left;
}

Operand parse_operand(Lexer& lexer, bool is_call, unsigned depth);

std::vector<Operand> parse_until(Lexer& lexer, std::string_view end, bool is_call, unsigned depth) {
  std::vector<Operand> operands;
  if (!lexer.at(end)) {
    do {
      operands.push_back(parse_operand(lexer, is_call, depth + 1));
    } while (lexer.accept(","));
  }
  lexer.expect(end);
  return operands;
}

Operand parse_operand(Lexer& lexer, bool is_call, unsigned depth) {
  if (depth > max_nesting) {
    throw ParseError::invalid(lexer.peek().line, "the brackets are nested too deeply");
  }
  if (lexer.accept("[")) {
    Operand address{.form = Form::address, .parts = parse_until(lexer, "]", false, depth)};
    if (lexer.at(Token::Kind::dotted)) {
      address.selector = lexer.take().text.substr(1);
    }
    return address;
  }
  if (is_call && lexer.accept("(")) {
    return {.form = Form::list, .parts = parse_until(lexer, ")", false, depth)};
  }
  Operand operand = lexer.accept("{") ? Operand{.form = Form::vector,
                                                .parts = parse_until(lexer, "}", false, depth)}
                                      : parse_scalar(lexer);
  if (lexer.accept("|")) {
    return {.form = Form::pair, .parts = {operand, parse_scalar(lexer)}};
  }
  if (lexer.at("[")) {
    throw ParseError::unsupported(fmt::format("the array subscript on line {}", lexer.peek().line));
  }
  return operand;
}

}  // namespace

void Operand::negate() {
  if (form == Form::name) {
    negated = !negated;
  } else if (form == Form::integer) {
    value = -value;
  } else {
    value ^= Bits{1} << (form == Form::float32 ? 31 : 63);
  }
}

std::uint64_t Operand::literal(unsigned bytes) const {
  if (form == Form::float32 && bytes == 8) {
    return std::bit_cast<Bits>(double{std::bit_cast<float>(static_cast<std::uint32_t>(value))});
  }
  if (form == Form::float64 && bytes == 4) {
    return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(value)));
  }
  return value;
}

std::uint64_t parse_integer(Lexer& lexer) {
  if (!lexer.at(Token::Kind::number)) {
    lexer.fail_expecting("an integer");
  }
  const unsigned line = lexer.peek().line;
  const Operand number = parse_number(lexer);
  if (number.form != Form::integer) {
    throw ParseError::invalid(line, "expected an integer, found a real number");
  }
  return number.value;
}

Operand parse_scalar(Lexer& lexer) {
  return parse_expression(lexer, 0, 0);
}

std::vector<Operand> parse_operands(Lexer& lexer, bool is_call) {
  return parse_until(lexer, ";", is_call, 0);
}

Initializer parse_initializer(Lexer& lexer) {
  Initializer initializer{.operand = parse_scalar(lexer)};
  const bool is_masked = initializer.operand.form == Form::integer && lexer.accept("(");
  if (is_masked) {
    initializer.mask = initializer.operand.value;
    initializer.operand = parse_scalar(lexer);
  }
  if (initializer.operand.name == "generic" && lexer.accept("(")) {
    initializer.generic = true;
    initializer.operand = parse_scalar(lexer);
    lexer.expect(")");
    if (lexer.at("+") || lexer.at("-")) {
      initializer.operand.value += parse_scalar(lexer).value;
    }
  }
  if (is_masked) {
    lexer.expect(")");
  }
  return initializer;
}

}  // namespace kerndiff::ptx
