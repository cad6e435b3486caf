#include "harness/ptx/parser.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>
#include <span>

#include "harness/ptx/error.hpp"
#include "harness/ptx/lexer.hpp"
#include "harness/ptx/operand_parser.hpp"

namespace kerndiff::ptx {
namespace {

/// NVVM writes each byte beyond ASCII as three octal digits.
std::string unescaped(std::string_view text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const bool is_escape = text[at] == '\\' && at + 1 < text.size();
    const std::string digits(is_escape ? text.substr(at + 1, 3) : "");
    if (digits.size() == 3 && digits.find_first_not_of("01234567") == std::string::npos) {
      plain += static_cast<char>(std::stoi(digits, nullptr, 8));
      at += 3;
    } else {
      plain += text[is_escape ? ++at : at];
    }
  }
  return plain;
}

using Kind = Token::Kind;

constexpr std::uint64_t max_elements = std::uint64_t{1} << 32;
constexpr std::uint64_t max_alignment = 1 << 16;
constexpr std::size_t max_dimensions = 32;
/// A name is looked up through every scope around it.
constexpr std::size_t max_scope_depth = 256;

/// Of a texture, surface or sampler reference, whose state the host sets.
constexpr Type opaque_type{"opaque", 64};

class Parser {
 public:
  explicit Parser(std::string_view text) : lexer_(text) {}

  Module parse(int newest_version) {
    parse_version(newest_version);
    lexer_.expect(".target");
    do {
      const std::string_view target = lexer_.expect(Kind::name, "a target");
      module_.is_debug_build |= target == "debug";
      if (constexpr std::string_view prefix = "sm_"; target.starts_with(prefix)) {
        std::from_chars(target.data() + prefix.size(), target.data() + target.size(),
                        module_.target);
      }
    } while (lexer_.accept(","));
    const bool has_long_addresses = lexer_.accept(".address_size") && parse_integer(lexer_) == 64;
    while (!lexer_.is_done()) {
      parse_module_statement();
    }
    if (!has_long_addresses) {
      throw ParseError::unsupported("32-bit addresses");
    }
    return std::move(module_);
  }

 private:
  void parse_version(int newest) {
    lexer_.expect(".version");
    const Token version = lexer_.peek();
    if (!lexer_.at(Kind::number) || version.text.find('.') == std::string_view::npos) {
      lexer_.fail_expecting("a version");
    }
    const auto number = std::bit_cast<double>(parse_scalar(lexer_).literal(sizeof(double)));
    if (std::round(number * 10) > newest) {
      throw ParseError(ParseError::Cause::newer_version,
                       fmt::format("line {}: PTX {} is newer than this driver's {}.{}",
                                   version.line, version.text, newest / 10, newest % 10));
    }
  }

  void parse_module_statement() {
    if (accept_annotation()) {
      return;
    }
    if (lexer_.accept(".alias")) {
      const std::string_view alias = lexer_.expect(Kind::name, "a name");
      lexer_.expect(",");
      module_.aliases[alias] = lexer_.expect(Kind::name, "a name");
      return lexer_.expect(";");
    }
    const bool is_extern = lexer_.accept(".extern");
    if (lexer_.at(".visible") || lexer_.at(".weak") || lexer_.at(".common")) {
      lexer_.take();
    }
    if (lexer_.at(".entry") || lexer_.at(".func")) {
      module_.functions.push_back(parse_function());
    } else {
      parse_declaration({.is_extern = is_extern}, module_.variables);
    }
  }

  /// Debug information and hints, which change no result.
  bool accept_annotation() {
    const unsigned line = lexer_.peek().line;
    if (lexer_.accept(".file")) {
      const std::uint64_t index = parse_integer(lexer_);
      const std::string_view quoted = lexer_.expect(Kind::string, "a file name");
      module_.source_files[index] = unescaped(quoted.substr(1, quoted.size() - 2));
      skip_line(line);
    } else if (lexer_.accept(".loc")) {
      source_file_ = parse_integer(lexer_);
      source_line_ = parse_integer(lexer_);
      parse_integer(lexer_);
      if (lexer_.at(",")) {
        skip_line(line);
      }
    } else if (lexer_.accept(".section")) {
      skip_past("}");
    } else if (lexer_.accept(".pragma")) {
      skip_past(";");
    } else {
      return false;
    }
    return true;
  }

  /// A directive may be newer than the parser, unless the text was cut off in the middle of it.
  [[noreturn]] void refuse_directive() {
    if (!lexer_.at(Kind::dotted)) {
      lexer_.fail_expecting("a directive");
    }
    const Token directive = lexer_.take();
    lexer_.expect_any();
    throw ParseError::unsupported(
        fmt::format("the directive {} on line {}", directive.text, directive.line));
  }

  void skip_line(unsigned line) {
    while (lexer_.peek().line == line && !lexer_.is_done()) {
      lexer_.expect_any();
    }
  }

  void skip_past(std::string_view text) {
    while (!lexer_.accept(text)) {
      lexer_.expect_any();
    }
  }

  /// Returns the text of the list.
  std::string_view parse_attribute() {
    if (!lexer_.at("(")) {
      lexer_.fail_expecting("'('");
    }
    const Token first = lexer_.peek();
    lexer_.skip_brackets("(", ")");
    return lexer_.text_since(first);
  }

  std::uint64_t parse_alignment() {
    const unsigned line = lexer_.peek().line;
    const std::uint64_t alignment = parse_integer(lexer_);
    if (!std::has_single_bit(alignment)) {
      throw ParseError::invalid(line, "an alignment must be a power of two");
    }
    if (alignment > max_alignment) {
      throw ParseError::unsupported(fmt::format("an alignment of {}", alignment));
    }
    return alignment;
  }

  /// Everything before a variable's name.
  void parse_storage(Variable& variable) {
    variable.line = lexer_.peek().line;
    const auto space = lexer_.at(Kind::dotted) ? find_space(next_word()) : std::nullopt;
    if (!space) {
      refuse_directive();
    }
    variable.space = *space;
    lexer_.take();
    while (lexer_.at(Kind::dotted)) {
      if (lexer_.accept(".align")) {
        variable.alignment = parse_alignment();
      } else if (lexer_.accept(".attribute")) {
        variable.is_managed |= parse_attribute().find(".managed") != std::string_view::npos;
      } else if (lexer_.accept(".ptr")) {
        skip_pointee();
      } else if (lexer_.at(".v2") || lexer_.at(".v4")) {
        variable.elements = lexer_.take().text == ".v2" ? 2 : 4;
      } else if (lexer_.accept(".texref") || lexer_.accept(".surfref") ||
                 lexer_.accept(".samplerref")) {
        variable.type = opaque_type;
        variable.is_extern = true;
      } else if (const auto type = find_type(next_word())) {
        variable.type = *type;
        lexer_.take();
      } else {
        refuse_directive();
      }
    }
    if (variable.type.bits == 0) {
      lexer_.fail_expecting("a type");
    }
    variable.alignment = std::max(variable.alignment, variable.bytes());
  }

  void skip_pointee() {
    if (lexer_.at(Kind::dotted) && find_space(next_word())) {
      lexer_.take();
    }
    if (lexer_.accept(".align")) {
      parse_alignment();
    }
  }

  std::string_view next_word() const { return lexer_.peek().text.substr(1); }

  /// A variable's name, shape and initial value.
  Variable parse_declarator(Variable variable) {
    variable.name = lexer_.expect(Kind::name, "a name");
    if (lexer_.accept("<")) {
      variable.range = parse_integer(lexer_);
      lexer_.expect(">");
    }
    if (variable.type.name == opaque_type.name && lexer_.accept("=")) {
      skip_past("}");
    }
    std::vector<std::uint64_t> extents;
    while (lexer_.accept("[")) {
      extents.push_back(lexer_.at("]") ? 0 : parse_scalar(lexer_).value);
      lexer_.expect("]");
    }
    if (variable.elements > 1) {
      extents.push_back(variable.elements);
    }
    // How many elements lie within a pair of braces at each depth.
    std::vector<std::uint64_t> spans(extents.size() + 1, 1);
    for (std::size_t depth = extents.size(); depth-- > 0;) {
      if (extents[depth] >= max_elements / std::max<std::uint64_t>(spans[depth + 1], 1) ||
          depth > max_dimensions) {
        throw ParseError::unsupported(fmt::format("room for the array {}", variable.name));
      }
      spans[depth] = extents[depth] * spans[depth + 1];
    }
    variable.elements = spans.front();
    if (lexer_.accept("=")) {
      variable.elements = std::max(variable.elements, parse_initial_value(variable, spans, 0));
    }
    return variable;
  }

  /// Reads the values from element `first` on, and returns the element that follows them.
  std::uint64_t parse_initial_value(Variable& variable, std::span<const std::uint64_t> spans,
                                    std::uint64_t first) {
    if (spans.size() == 1 || !lexer_.accept("{")) {
      variable.initializers.emplace_back(parse_initializer(lexer_)).element = first;
      return first + 1;
    }
    std::uint64_t next = first;
    do {
      next = parse_initial_value(variable, spans.subspan(1), next);
    } while (lexer_.accept(","));
    if (spans.front() != 0 && next - first > spans.front()) {
      throw ParseError::invalid(variable.line,
                                fmt::format("too many values for {}", variable.name));
    }
    lexer_.expect("}");
    return std::max(next, first + spans.front());
  }

  void parse_declaration(Variable storage, std::vector<Variable>& variables) {
    parse_storage(storage);
    do {
      variables.push_back(parse_declarator(storage));
    } while (lexer_.accept(","));
    lexer_.expect(";");
  }

  std::vector<Variable> parse_parameters() {
    std::vector<Variable> parameters;
    if (!lexer_.accept("(") || lexer_.accept(")")) {
      return parameters;
    }
    do {
      Variable storage;
      parse_storage(storage);
      parameters.push_back(parse_declarator(storage));
    } while (lexer_.accept(","));
    lexer_.expect(")");
    return parameters;
  }

  Function parse_function() {
    Function function{.line = lexer_.peek().line};
    function.is_kernel = lexer_.take().text == ".entry";
    if (lexer_.accept(".attribute")) {
      parse_attribute();
    }
    function.results = parse_parameters();
    function.name = lexer_.expect(Kind::name, "a function's name");
    function.parameters = parse_parameters();
    while (lexer_.at(Kind::dotted)) {
      if (!accept_annotation()) {
        auto& values = function.directives[lexer_.take().text.substr(1)];
        while (lexer_.at(Kind::number) || lexer_.accept(",")) {
          values.push_back(parse_integer(lexer_));
        }
      }
    }
    if (!lexer_.accept(";")) {
      parse_body(function);
    }
    return function;
  }

  void parse_body(Function& function) {
    lexer_.expect("{");
    function.scopes.emplace_back();
    source_line_ = 0;
    std::size_t depth = 0;
    for (std::optional<std::size_t> scope = 0; scope;) {
      const unsigned line = lexer_.peek().line;
      if (lexer_.accept("{")) {
        if (++depth > max_scope_depth) {
          throw ParseError::unsupported(fmt::format("room for the scopes on line {}", line));
        }
        function.scopes.push_back({.parent = scope});
        scope = function.scopes.size() - 1;
      } else if (lexer_.accept("}")) {
        --depth;
        scope = function.scopes[*scope].parent;
      } else if (!lexer_.at(Kind::dotted)) {
        parse_statement(function, *scope);
      } else if (!accept_annotation()) {
        parse_declaration({.visible_from = function.instructions.size()},
                          function.scopes[*scope].variables);
      }
    }
  }

  void parse_statement(Function& function, std::size_t scope) {
    if (lexer_.accept(";")) {
      return;
    }
    Instruction instruction{.scope = scope,
                            .line = lexer_.peek().line,
                            .source_file = source_file_,
                            .source_line = source_line_};
    if (lexer_.accept("@")) {
      const bool negated = lexer_.accept("!");
      instruction.guard = Operand{.form = Operand::Form::name,
                                  .name = lexer_.expect(Kind::name, "a predicate"),
                                  .negated = negated};
    }
    instruction.opcode = lexer_.expect(Kind::name, "an instruction");
    if (!instruction.guard && lexer_.accept(":")) {
      return parse_labelled(instruction.opcode, function.scopes[scope],
                            function.instructions.size());
    }
    while (lexer_.at(Kind::dotted)) {
      instruction.modifiers.push_back(lexer_.take().text.substr(1));
    }
    instruction.operands = parse_operands(lexer_, instruction.opcode == "call");
    function.instructions.push_back(std::move(instruction));
  }

  void parse_labelled(std::string_view label, Scope& scope, std::size_t next_instruction) {
    if (lexer_.accept(".branchtargets")) {
      scope.branch_tables[label] = parse_operands(lexer_, false);
    } else if (lexer_.accept(".callprototype") || lexer_.accept(".calltargets")) {
      skip_past(";");
    } else if (!scope.labels.emplace(label, next_instruction).second) {
      throw ParseError::invalid(lexer_.peek().line,
                                fmt::format("the label {} is defined twice", label));
    }
  }

  Lexer lexer_;
  Module module_;
  std::uint64_t source_file_ = 0;
  std::uint64_t source_line_ = 0;
};

}  // namespace

std::optional<std::uint64_t> Variable::index_of(std::string_view used) const {
  if (!range) {
    return name == used ? std::optional<std::uint64_t>(0) : std::nullopt;
  }
  if (!used.starts_with(name)) {
    return std::nullopt;
  }
  std::uint64_t index = 0;
  const char* const end = used.data() + used.size();
  const auto result = std::from_chars(used.data() + name.size(), end, index);
  const bool is_in_range = result.ec == std::errc{} && result.ptr == end && index < *range;
  return is_in_range ? std::optional(index) : std::nullopt;
}

Module parse_module(std::string_view text, int newest_version) {
  if (!Lexer(text).at(".version")) {
    throw ParseError(ParseError::Cause::not_ptx, "line 1: PTX must start with .version");
  }
  return Parser(text).parse(newest_version);
}

}  // namespace kerndiff::ptx
