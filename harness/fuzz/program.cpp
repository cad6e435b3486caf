#include "harness/fuzz/program.hpp"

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

}  // namespace

std::string text_of(const Piece& piece) {
  std::string text;
  if (piece.kind == Piece::Kind::block) {
    for (const Piece& statement : piece.parts) {
      text += text_of(statement) + '\n';
    }
    return text;
  }
  bool is_hole = false;
  for (const std::string_view span : split(piece.pattern, '`')) {
    text += is_hole ? text_of(piece.parts.at(std::stoul(std::string(span)))) : std::string(span);
    is_hole = !is_hole;
  }
  return text;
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
