#include "harness/fuzz/program.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <ranges>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

bool is_in_name(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

void visit_all(Piece& piece, bool sees_inputs, const std::function<void(Piece&, bool)>& visit) {
  visit(piece, sees_inputs);
  for (Piece& part : piece.parts) {
    visit_all(part, sees_inputs, visit);
  }
}

Piece plain_value(ValueType type, std::string_view text, std::string lowered) {
  return {.kind = Piece::Kind::value,
          .pattern = fmt::format("{}({})", name_of(type), text),
          .type = type,
          .lowered = std::move(lowered)};
}

}  // namespace

Piece number_value(ValueType type, std::int64_t number) {
  return plain_value(type,
                     number == INT64_MIN ? "-9223372036854775807 - 1" : std::to_string(number),
                     fmt::format("@number {}", number));
}

Piece input_value(ValueType type, int position) {
  const std::string_view wholes = width_of(type) > 32 ? "longs" : "ints";
  const std::string_view reals = type == ValueType::f32 ? "floats" : "doubles";
  return plain_value(type,
                     fmt::format("{}[{}]{}", type_sets::floats.has(type) ? reals : wholes, position,
                                 type == ValueType::boolean ? " & 1" : ""),
                     fmt::format("@input {}", position));
}

Piece thread_value(ValueType type) {
  return plain_value(type, "threadIdx.x", "@thread");
}

Piece converted_value(ValueType type, Piece value) {
  Piece whole = plain_value(type, "`0`", "@convert");
  whole.parts.push_back(std::move(value));
  return whole;
}

std::string adopt(Piece& whole, Piece part) {
  whole.parts.push_back(std::move(part));
  return fmt::format("`{}`", whole.parts.size() - 1);
}

std::string with_holes_filled(std::string_view pattern,
                              const std::function<std::string(std::string_view)>& fill) {
  std::string text;
  bool is_hole = false;
  for (const std::string_view span : split(pattern, '`')) {
    text += is_hole ? fill(span) : std::string(span);
    is_hole = !is_hole;
  }
  return text;
}

std::string text_of(const Piece& piece) {
  std::string text;
  if (piece.kind == Piece::Kind::block) {
    for (const Piece& statement : piece.parts) {
      text += text_of(statement) + '\n';
    }
    return text;
  }
  return with_holes_filled(piece.pattern, [&](std::string_view hole) {
    return text_of(piece.parts.at(std::stoul(std::string(hole))));
  });
}

void add_names(std::string_view text, Names& names) {
  const auto* end = text.begin();
  while (end != text.end()) {
    const auto* start = std::find_if(end, text.end(), is_in_name);
    end = std::find_if_not(start, text.end(), is_in_name);
    names.emplace(start, end);
  }
}

std::string needed_text(const std::vector<Definition>& definitions, Names& names) {
  std::string text;
  for (const Definition& definition : std::views::reverse(definitions)) {
    if (names.contains(definition.name)) {
      const std::string own = text_of(definition.piece) + '\n';
      add_names(own, names);
      text.insert(0, own);
    }
  }
  return text;
}

void prune(Program& program) {
  Names names;
  add_names(text_of(program.body), names);
  for (std::vector<Definition>* definitions : {&program.locals, &program.globals}) {
    needed_text(*definitions, names);
    std::erase_if(*definitions, [&](const Definition& one) { return !names.contains(one.name); });
  }
}

void for_each_piece(Program& program, const std::function<void(Piece&, bool)>& visit) {
  visit_all(program.body, true, visit);
  for (Definition& local : program.locals) {
    visit_all(local.piece, true, visit);
  }
  for (Definition& global : program.globals) {
    visit_all(global.piece, false, visit);
  }
}

Names constructs_of(Program program) {
  Names constructs;
  for_each_piece(program, [&](const Piece& piece, bool) { constructs.insert(piece.construct); });
  constructs.erase("");
  return constructs;
}

}  // namespace kerndiff
