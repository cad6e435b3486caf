#include "harness/fuzz/low_writer.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <utility>

#include "harness/fuzz/literals.hpp"
#include "harness/fuzz/lowering.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr int deepest_low_nesting = 2;
/// How often to draw before settling for something plain.
constexpr int low_draws = 40;

Piece place_of(const LowVariable& variable) {
  return {.pattern = variable.name, .type = variable.type, .lowered = '%' + variable.name};
}

std::string word_among(std::string_view choices, int position) {
  const std::string word(split(choices, ' ').at(position));
  return word == "~" ? "" : replaced(word, "~", " ");
}

/// For a hole such as `$0` or `$0 add sub`.
std::string chosen_word(std::string_view hole, std::span<const std::pair<std::string, int>> words) {
  const auto& [word, position] = words[hole[1] - '0'];
  return hole.size() == 2 ? word : word_among(hole.substr(3), position);
}

std::string constant_vector(std::string_view type, int count, const std::function<int(int)>& at) {
  std::vector<std::string> elements;
  elements.reserve(count);
  for (int index = 0; index < count; ++index) {
    elements.push_back(fmt::format("{} {}", type, at(index)));
  }
  return '<' + join(elements, ", ") + '>';
}

std::string vector_property(std::string_view name, ValueType type, ValueType lane) {
  const int count = width_of(type) / width_of(lane);
  if (name == "V" || name == "M") {
    return fmt::format("<{} x {}>", count, name == "M" ? "i1" : ir_type(lane));
  }
  if (name == "turn" || name == "reverse") {
    return constant_vector(
        "i32", count, [&](int index) { return name == "turn" ? index + 1 : count - 1 - index; });
  }
  if (name.starts_with("splat")) {
    return constant_vector(ir_type(lane), count, [&](int) { return name.back() - '0'; });
  }
  return name == "L" ? ir_type(lane) : std::to_string(count);
}

std::string ir_property(std::string_view name, ValueType type, ValueType lane) {
  const int width = width_of(type);
  if (name == "T") {
    return ir_type(type);
  }
  if (name == "N") {
    return type_sets::floats.has(type) ? std::string(name_of(type)) : ir_type(type);
  }
  if (name == "to64") {
    return width == 64 ? "bitcast" : "zext";
  }
  return vector_property(name, type, lane);
}

}  // namespace

Piece read_of(const LowVariable& variable) {
  return {.kind = Piece::Kind::value,
          .pattern = fmt::format("{}({})", name_of(variable.type), variable.name),
          .type = variable.type,
          .lowered = "@read " + variable.name};
}

ValueType LowWriter::type_among(TypeSet types) {
  std::vector<ValueType> fitting;
  std::ranges::copy_if(swarm_.types, std::back_inserter(fitting),
                       [&](ValueType type) { return types.has(type); });
  return fitting.empty() ? ValueType::boolean : dice_.pick(fitting);
}

const LowVariable* LowWriter::variable_of(TypeSet types) {
  std::vector<const LowVariable*> fitting;
  for (const LowVariable& variable : variables) {
    if (types.has(variable.type)) {
      fitting.push_back(&variable);
    }
  }
  return fitting.empty() ? nullptr : dice_.pick(fitting);
}

Piece LowWriter::leaf(ValueType type) {
  if (type != ValueType::boolean && dice_.chance(swarm_.literal_share)) {
    return number_value(type, random_number(dice_, width_of(type)));
  }
  if (loops_ > 0 && dice_.chance(30)) {
    return converted_value(type,
                           read_of({fmt::format("k{}", dice_.below(loops_)), ValueType::u64}));
  }
  if (is_kernel_ && dice_.chance(15)) {
    return input_value(type, dice_.below(input_numbers_per_thread));
  }
  if (const LowVariable* same = variable_of({type}); same != nullptr && dice_.chance(75)) {
    return read_of(*same);
  }
  const LowVariable* other = variable_of(type_sets::registers);
  return other == nullptr ? thread_value(type) : converted_value(type, read_of(*other));
}

Piece LowWriter::value(ValueType type, int depth) {
  const bool is_leaf = type == ValueType::boolean ? depth < 0 : depth <= 0 || dice_.chance(15);
  for (int draw = 0; draw < low_draws && !is_leaf; ++draw) {
    if (const LowOperation& row = *dice_.pick(swarm_.values); row.types.has(type) && allows(row)) {
      Piece piece = expand(row, {.kind = Piece::Kind::value, .type = type}, depth - 1);
      piece.pattern = fmt::format("{}({})", name_of(type), piece.pattern);
      return piece;
    }
  }
  return leaf(type);
}

bool LowWriter::allows(const LowOperation& row) const {
  const auto has = [&](std::string_view text) {
    return row.meaning.find(text) != std::string_view::npos;
  };
  if ((has("\n") && nesting_ >= deepest_low_nesting) || (has("`mem`") && arrays.empty()) ||
      (has("`spot`") && spots.empty())) {
    return false;
  }
  return row.placement == Placement::anywhere ||
         (row.placement == Placement::in_loop
              ? may_jump_
              : is_kernel_ && (row.placement == Placement::in_kernel || nesting_ == 0));
}

Piece LowWriter::call_statement() {
  const LowCallee callee = dice_.pick(callees);
  const std::string array = dice_.pick(arrays);
  const auto& [first, second] = callee.parameters;
  const LowVariable* const target = variable_of({callee.result});
  Piece piece{.kind = Piece::Kind::statement, .construct = "call", .type = callee.result};
  adopt(piece, value(first, 1));
  adopt(piece, value(second, 1));
  piece.pattern = fmt::format("{}(`0`, `1`, {});", callee.name, array);
  piece.lowered = lowered_call(swarm_.is_ptx, callee.name, callee.result, callee.parameters, array);
  if (target != nullptr) {
    piece.pattern.insert(0, adopt(piece, place_of(*target)) + " = ");
    piece.lowered += swarm_.is_ptx
                         ? fmt::format("\nmov.b{} `2`, %.t;", width_of(callee.result))
                         : fmt::format("\nstore {0} %.t, {0}* `2`", ir_type(callee.result));
  }
  return piece;
}

Piece LowWriter::statement() {
  if (!callees.empty() && !arrays.empty() && dice_.chance(25)) {
    return call_statement();
  }
  for (int draw = 0; draw < low_draws; ++draw) {
    const LowOperation& row = *dice_.pick(swarm_.statements);
    Piece piece{.kind = Piece::Kind::statement, .type = type_among(row.types)};
    if (row.meaning.starts_with("`var`")) {
      const LowVariable* const target = variable_of(row.types);
      if (target == nullptr) {
        continue;
      }
      piece.type = target->type;
      adopt(piece, place_of(*target));
    }
    if (row.types.has(piece.type) && allows(row)) {
      return expand(row, std::move(piece),
                    dice_.between(0, std::min(swarm_.expression_depth, 3 - nesting_)));
    }
  }
  return {Piece::Kind::block};
}

Piece LowWriter::block(int statement_count) {
  Piece piece{Piece::Kind::block};
  for (int left = statement_count; left > 0; --left) {
    piece.parts.push_back(statement());
  }
  return piece;
}

Piece LowWriter::expand(const LowOperation& row, Piece piece, int depth) {
  Expansion expansion{
      .piece = std::move(piece), .depth = depth, .counter = fmt::format("k{}", loops_)};
  // Bytes most often, since they have the most lanes.
  while (2 * width_of(expansion.lane) < width_of(expansion.piece.type) && dice_.chance(45)) {
    expansion.lane = unsigned_of_width(2 * width_of(expansion.lane));
  }
  expansion.piece.construct = row.construct;
  expansion.piece.pattern = with_holes_filled(
      row.meaning, [&](std::string_view hole) { return in_meaning(hole, expansion); });
  expansion.piece.lowered =
      with_holes_filled(swarm_.is_ptx ? row.ptx : row.ir,
                        [&](std::string_view hole) { return in_lowering(hole, expansion); });
  return std::move(expansion.piece);
}

std::string LowWriter::in_meaning(std::string_view hole, Expansion& expansion) {
  const ValueType type = expansion.piece.type;
  if (hole[0] == '?') {
    const int position = dice_.below(split(hole.substr(2), ' ').size());
    return expansion.words.emplace_back(word_among(hole.substr(2), position), position).first;
  }
  if (hole[0] == '#' || hole == "mem" || hole == "spot") {
    const std::string word = hole[0] == '#' ? random_in_range(dice_, hole.substr(1), type)
                                            : dice_.pick(hole == "mem" ? arrays : spots);
    return expansion.words.emplace_back(word, 0).first;
  }
  if (hole.starts_with("=L")) {
    return property_of(expansion.lane, hole == "=L" ? "T" : "S");
  }
  if (hole == "=last" || hole[0] == '$' || hole == "i" || std::isdigit(hole[0]) != 0) {
    return in_lowering(hole, expansion);
  }
  if (hole[0] == '=') {
    return property_of(type, hole.substr(1));
  }
  if (hole == "var") {
    return "`0`";
  }
  if (hole == "block" || hole == "body" || hole == "closed") {
    return adopt(expansion.piece, nested_block(hole, expansion));
  }
  const ValueType wanted = hole == "T"     ? type
                           : hole == "int" ? type_among(type_sets::registers)
                                           : from_name<ValueType>(hole).value();
  return adopt(expansion.piece, value(wanted, expansion.depth));
}

std::string LowWriter::in_lowering(std::string_view hole, const Expansion& expansion) const {
  const ValueType type = expansion.piece.type;
  if (hole[0] == '$') {
    return chosen_word(hole, expansion.words);
  }
  if (hole[0] != '=') {
    return hole == "i" ? expansion.counter : fmt::format("`{}`", hole);
  }
  const std::string_view name = hole.substr(1);
  if (name == "last" || name == "bytes") {
    const int bytes = width_of(type) / 8;
    return std::to_string(name == "last" ? array_bytes - bytes : bytes);
  }
  if (name == "bits" || name == "mask") {
    return property_of(type, name);
  }
  return swarm_.is_ptx ? ptx_type(type, name[0]) : ir_property(name, type, expansion.lane);
}

Piece LowWriter::nested_block(std::string_view hole, Expansion& expansion) {
  const bool is_body = hole == "body";
  const bool could_jump = std::exchange(may_jump_, is_body || (may_jump_ && hole == "block"));
  if (is_body) {
    expansion.piece.binds = {expansion.counter, "break"};
  }
  ++nesting_;
  loops_ += is_body ? 1 : 0;
  Piece piece = block(dice_.between(1, is_body ? 3 : 2));
  loops_ -= is_body ? 1 : 0;
  --nesting_;
  may_jump_ = could_jump;
  return piece;
}

}  // namespace kerndiff
