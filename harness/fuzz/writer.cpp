#include "harness/fuzz/writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "harness/fuzz/literals.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr int deepest_nesting = 2;
/// Of an outer and an inner loop. Unrolled, they make most of the work of a compile.
constexpr std::array most_trips{8, 3};
/// How often to draw before settling for something plain.
constexpr int draws = 30;

Piece converted(ValueType type, Piece piece) {
  piece.kind = Piece::Kind::value;
  piece.type = type;
  piece.pattern = fmt::format("{}({})", name_of(type), piece.pattern);
  return piece;
}

bool has_hole(const Production& production, std::string_view hole) {
  return production.pattern.find(fmt::format("`{}`", hole)) != std::string_view::npos;
}

bool is_constexpr(const Production& production) {
  constexpr std::array features{Feature::basics, Feature::arithmetic, Feature::division,
                                Feature::shifts, Feature::selection};
  const auto calls = [&](const char* name) {
    return production.pattern.find(name) != std::string_view::npos;
  };
  return std::ranges::count(features, production.feature) != 0 && !calls("min") && !calls("abs");
}

}  // namespace

ValueType FunctionWriter::type_among(TypeSet types) {
  std::vector<ValueType> fitting;
  std::ranges::copy_if(swarm_.types, std::back_inserter(fitting),
                       [&](ValueType type) { return types.has(type); });
  for (std::size_t position = 0; fitting.empty(); ++position) {
    if (types.has(static_cast<ValueType>(position))) {
      fitting.push_back(static_cast<ValueType>(position));
    }
  }
  return dice_.pick(fitting);
}

Piece FunctionWriter::leaf(ValueType type) {
  const bool is_real = type_sets::floats.has(type);
  if (type != ValueType::boolean && dice_.chance(swarm_.literal_share)) {
    return {.kind = Piece::Kind::value, .pattern = random_literal(dice_, type), .type = type};
  }
  if (!here_.counters.empty() && dice_.chance(30)) {
    return converted(type, {.pattern = dice_.pick(here_.counters).name});
  }
  if (!is_real && !is_constant_ && dice_.chance(4)) {
    return converted(type, {.pattern = "threadIdx.x"});
  }
  if (!result && dice_.chance(swarm_.input_share)) {
    return input_value(type, dice_.below(input_numbers_per_thread));
  }
  // A float may be out of an integer's range, so none becomes one unguarded.
  const TypeSet kindred = is_real ? type_sets::floats : type_sets::integers | type_sets::truths;
  std::optional<Piece> read = place(dice_.chance(50) ? TypeSet{type} : kindred, false, false);
  if (!read) {
    read = place(kindred | type_sets::integers, false, false);
  }
  return converted(type, read.value_or(Piece{.pattern = "threadIdx.x"}));
}

Piece FunctionWriter::value(ValueType type, int depth) {
  // A condition that is a mere variable is nearly always true.
  const bool is_leaf = type == ValueType::boolean ? depth < 0 : depth <= 0 || dice_.chance(20);
  if (!is_leaf && !callees.empty() && dice_.chance(15)) {
    const Callee callee = dice_.pick(callees);
    if (callee.is_pure() && callee.result.name == name_of(type)) {
      return converted(type, call(callee).value());
    }
  }
  for (int draw = 0; draw < draws && !is_leaf; ++draw) {
    const Production& production = *dice_.pick(swarm_.values);
    if (production.types.has(type)) {
      return value_by(production, type, depth - 1);
    }
  }
  return leaf(type);
}

Piece FunctionWriter::value_by(const Production& production, ValueType type, int depth) {
  return converted(type, expand(production, {.piece = {.type = type}, .depth = depth}));
}

std::string FunctionWriter::constant(ValueType type) {
  Swarm swarm{.types = swarm_.types, .literal_share = 30};
  for (const Production& production : value_productions()) {
    if (is_constexpr(production)) {
      swarm.values.push_back(&production);
    }
  }
  FunctionWriter writer(dice_, swarm);
  writer.is_constant_ = true;
  writer.result = scalar_shape(type);
  std::vector<std::string> parameters;
  std::vector<std::string> arguments;
  for (const char* name : {"x", "y"}) {
    const ValueType own = type_among(type_sets::integers);
    writer.variables.push_back({name, scalar_shape(own)});
    parameters.push_back(fmt::format("{} {}", name_of(own), name));
    arguments.push_back(random_literal(dice_, own));
  }
  return fmt::format("[] {{ constexpr auto z = []({}) {{ return {}; }}({}); return z; }}()",
                     join(parameters, ", "), text_of(writer.value(type, 2)), join(arguments, ", "));
}

bool FunctionWriter::allows(const Production& production) const {
  const bool nests = production.pattern.find('\n') != std::string_view::npos;
  if (nests && here_.nesting >= deepest_nesting) {
    return false;
  }
  switch (production.placement) {
    case Placement::in_loop:
      return here_.may_jump;
    case Placement::in_function:
      return result && here_.may_return;
    case Placement::in_kernel:
      return !result;
    case Placement::converged:
      return !result && here_.is_converged;
    case Placement::anywhere:
      break;
  }
  return true;
}

Piece FunctionWriter::statement() {
  for (int draw = 0; draw < draws; ++draw) {
    std::optional<Piece> made = dice_.chance(swarm_.copy_share) ? copy() : std::nullopt;
    if (!made && !callees.empty() && dice_.chance(15)) {
      made = call_statement();
    }
    if (made) {
      made->kind = Piece::Kind::statement;
      return *made;
    }
    const bool is_dormant = !swarm_.dormant.empty() && dice_.chance(50);
    made = is_dormant ? dormant_statement() : statement_by(*dice_.pick(swarm_.statements));
    if (made) {
      return *made;
    }
  }
  return {Piece::Kind::statement, ";"};
}

std::optional<Piece> FunctionWriter::statement_by(const Production& production) {
  if (!allows(production)) {
    return std::nullopt;
  }
  Expansion expansion{
      .piece = {.kind = Piece::Kind::statement},
      .depth = dice_.between(0, std::min(swarm_.expression_depth, 3 - here_.nesting))};
  const bool wants_plain = has_hole(production, "var");
  if (wants_plain || has_hole(production, "place")) {
    expansion.target = place(production.types, true, wants_plain);
    if (!expansion.target) {
      return std::nullopt;
    }
  }
  expansion.piece.type = expansion.target ? expansion.target->type : type_among(production.types);
  expansion.counter = {fmt::format("k{}", here_.counters.size()), expansion.piece.type};
  return expand(production, std::move(expansion));
}

std::optional<Piece> FunctionWriter::dormant_statement() {
  const DormantRow& row = *dice_.pick(swarm_.dormant);
  return statement_by({Feature::inline_ptx, row.construct, type_sets::integers,
                       dormant_pattern(row, dice_), Placement::in_kernel});
}

Piece FunctionWriter::block(int statement_count) {
  Piece piece{Piece::Kind::block};
  for (int left = statement_count; left > 0; --left) {
    piece.parts.push_back(statement());
  }
  return piece;
}

Piece FunctionWriter::expand(const Production& production, Expansion expansion) {
  expansion.piece.construct = production.construct;
  expansion.piece.pattern = with_holes_filled(production.pattern, [&](std::string_view hole) {
    const std::optional<std::string> word = word_for(hole, expansion);
    return word ? *word : adopt(expansion.piece, part_for(hole, expansion));
  });
  return std::move(expansion.piece);
}

std::optional<std::string> FunctionWriter::word_for(std::string_view hole, Expansion& expansion) {
  const ValueType type = expansion.piece.type;
  if (std::isdigit(hole[0]) != 0) {
    return fmt::format("`{}`", hole);
  }
  if (hole[0] == '?') {
    return std::string(dice_.pick(split(hole.substr(2), ' ')));
  }
  if (hole[0] == '=') {
    return property_of(type, hole.substr(1));
  }
  if (hole == "#T" || hole == "#divisor") {
    return hole == "#T" ? random_literal(dice_, type) : random_divisor(dice_, type);
  }
  if (hole[0] == '#') {
    return random_in_range(dice_, hole.substr(1), type);
  }
  if (hole == "constant") {
    return constant(type);
  }
  if (hole == "trips") {
    int& bound = expansion.counter.bound;
    if (bound == 0) {
      const Variable* array = variable_that([](const Variable& one) { return one.extent > 1; });
      const int most = most_trips.at(here_.counters.size());
      const int longest = array == nullptr ? most : std::min(array->extent, most);
      bound = dice_.chance(50) ? longest : dice_.between(1, longest);
    }
    return std::to_string(bound);
  }
  return hole == "i" ? std::optional(expansion.counter.name) : std::nullopt;
}

Piece FunctionWriter::part_for(std::string_view hole, Expansion& expansion) {
  if (hole == "place" || hole == "var") {
    return expansion.target.value();
  }
  if (hole == "result") {
    return whole(result.value());
  }
  if (hole == "block" || hole == "body" || hole == "closed" || hole == "uniform") {
    return nested_block(hole, expansion);
  }
  if (hole == "int" || hole == "narrow" || hole == "real") {
    const TypeSet wholes = hole == "int" ? type_sets::integers : type_sets::narrow;
    return value(type_among(hole == "real" ? type_sets::floats : wholes), expansion.depth);
  }
  return value(hole == "T" ? expansion.piece.type : from_name<ValueType>(hole).value(),
               expansion.depth);
}

Piece FunctionWriter::nested_block(std::string_view hole, Expansion& expansion) {
  const Surroundings outside = here_;
  ++here_.nesting;
  here_.is_converged = hole == "uniform";
  if (hole != "block") {
    here_.may_jump = hole == "body";
    here_.may_return = here_.may_return && hole != "closed";
  }
  if (hole == "body" || hole == "uniform") {
    here_.counters.push_back(expansion.counter);
    expansion.piece.binds = {expansion.counter.name, "break", "continue"};
  }
  Piece piece = block(dice_.between(1, hole == "block" ? 2 : 3));
  here_ = outside;
  return piece;
}

}  // namespace kerndiff
