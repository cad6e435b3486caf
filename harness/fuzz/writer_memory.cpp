// The parts of FunctionWriter that must know where things lie: accesses, copies and calls.

#include <fmt/core.h>

#include <algorithm>

#include "harness/fuzz/writer.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

std::string address_of(const Variable& variable, int offset) {
  const std::string start = (variable.extent == 0 ? "&" : "") + variable.name;
  return offset == 0 ? start : fmt::format("(char*){} + {}", start, offset);
}

bool has_bytes(const Variable& variable) {
  return !variable.storage.empty() && variable.shape.is_dense;
}

}  // namespace

bool Callee::is_pure() const {
  return std::ranges::none_of(parameters, &Variable::extent);
}

const Variable* FunctionWriter::variable_that(const std::function<bool(const Variable&)>& fits) {
  std::vector<const Variable*> fitting;
  for (const Variable& variable : variables) {
    if (fits(variable)) {
      fitting.push_back(&variable);
    }
  }
  return fitting.empty() ? nullptr : dice_.pick(fitting);
}

std::string FunctionWriter::index(int extent, Piece& piece) {
  if (!here_.counters.empty() && dice_.chance(70)) {
    const Counter counter = dice_.pick(here_.counters);
    if (counter.bound == 0 || counter.bound > extent) {
      return fmt::format("u32({}) % {}", counter.name, extent);
    }
    const int offset = dice_.between(0, extent - counter.bound);
    return dice_.chance(80) ? fmt::format("{} + {}", counter.name, offset)
                            : fmt::format("{} - {}", extent - 1 - offset, counter.name);
  }
  if (extent == 1 || dice_.chance(70)) {
    return std::to_string(dice_.below(extent));
  }
  // A lower depth each time is not needed: few indices are values, so the nesting soon ends.
  const ValueType type = type_among(type_sets::unsigned_integers & type_sets::machine);
  return fmt::format("{} % {}", adopt(piece, value(type, dice_.below(2))), extent);
}

Piece FunctionWriter::element(const Variable& variable) {
  Piece piece{.pattern = variable.name, .construct = variable.construct};
  if (variable.extent != 0) {
    piece.pattern += fmt::format("[{}]", index(variable.extent, piece));
  }
  return piece;
}

Piece FunctionWriter::access(const Variable& variable, const Member& member,
                             std::optional<std::pair<int, int>> indices) {
  Piece piece{.pattern = variable.name, .construct = variable.construct};
  if (!indices) {
    piece = element(variable);
  } else if (variable.extent != 0) {
    // An index that the compiler cannot know makes it read what it really stored.
    piece.pattern += fmt::format("[{}{}]", indices->first, dice_.chance(30) ? " + zero" : "");
  }
  piece.pattern += member.path;
  if (member.extent != 0) {
    piece.pattern += fmt::format(
        "[{}]", indices ? std::to_string(indices->second) : index(member.extent, piece));
  }
  piece.type = member.type;
  if (member.is_bit_field) {
    piece.construct = "bit-field";
  }
  return piece;
}

std::optional<Piece> FunctionWriter::place(TypeSet types, bool is_written, bool is_plain) {
  const auto fits = [&](const Member& member) { return types.has(member.type); };
  const Variable* variable = variable_that([&](const Variable& one) {
    return (one.is_writable || !is_written) && (one.is_plain() || !is_plain) &&
           std::ranges::any_of(one.shape.members, fits);
  });
  if (variable == nullptr) {
    return std::nullopt;
  }
  std::vector<Member> members;
  std::ranges::copy_if(variable->shape.members, std::back_inserter(members), fits);
  return access(*variable, dice_.pick(members));
}

Piece FunctionWriter::whole(const Shape& shape) {
  if (shape.is_scalar()) {
    return value(shape.members[0].type, 1);
  }
  const Variable* variable =
      variable_that([&](const Variable& one) { return one.shape.name == shape.name; });
  if (variable == nullptr || dice_.chance(8)) {
    return {.pattern = shape.name + "{}"};
  }
  if (!dice_.chance(15)) {
    return element(*variable);
  }
  Piece piece{.construct = "select"};
  piece.pattern = "(" + adopt(piece, value(ValueType::boolean, 0));
  piece.pattern += " ? " + adopt(piece, element(*variable));
  piece.pattern += " : " + adopt(piece, whole(shape)) + ")";
  return piece;
}

std::optional<Piece> FunctionWriter::copy() {
  const int kind = dice_.below(10);
  if (kind < 4) {
    return copy_whole();
  }
  return kind < 8 ? copy_bytes() : copy_elements();
}

std::optional<Piece> FunctionWriter::copy_whole() {
  const Variable* target =
      variable_that([](const Variable& one) { return one.is_writable && !one.shape.is_scalar(); });
  if (target == nullptr) {
    return std::nullopt;
  }
  Piece piece{.construct = "struct-copy"};
  const std::string left = adopt(piece, element(*target));
  const std::string right = adopt(piece, whole(target->shape));
  if (dice_.chance(10)) {
    piece.construct = "memset";
    piece.parts.pop_back();
    piece.pattern = fmt::format("memset(&{}, {}, {});", left,
                                dice_.pick(std::array{0, 1, 0x7e, 0xff}), target->shape.size);
  } else if (dice_.chance(20)) {
    const std::string other = adopt(piece, element(*target));
    piece.pattern = fmt::format("{{ {} kept = {}; {} = {}; {} = kept; }}", target->shape.name, left,
                                left, right, other);
  } else {
    piece.pattern = fmt::format("{} = {};", left, right);
  }
  return piece;
}

std::optional<Piece> FunctionWriter::copy_bytes() {
  const Variable* target =
      variable_that([](const Variable& one) { return one.is_writable && has_bytes(one); });
  if (target == nullptr) {
    return std::nullopt;
  }
  const Variable* source = variable_that(
      [&](const Variable& one) { return has_bytes(one) && one.storage != target->storage; });
  const bool is_fill = source == nullptr || dice_.chance(30);
  const int most = is_fill ? target->size() : std::min(target->size(), source->size());
  const int size = dice_.chance(30) ? most : dice_.between(1, most);
  const auto somewhere_in = [&](const Variable& variable) {
    const int step = dice_.pick(std::array{1, 1, variable.shape.alignment, largest_object_bytes});
    return address_of(variable, dice_.between(0, variable.size() - size) / step * step);
  };
  Piece piece{.construct = is_fill ? "memset" : "memcpy"};
  const std::string to = somewhere_in(*target);
  const std::string from = is_fill ? adopt(piece, value(ValueType::u8, 0)) : somewhere_in(*source);
  if (is_fill && dice_.chance(40)) {
    piece.parts[0] = {.kind = Piece::Kind::value, .pattern = "u8(0)", .type = ValueType::u8};
  }
  const std::string count =
      dice_.chance(15) ? fmt::format("{} % {}", adopt(piece, value(ValueType::u32, 0)), size + 1)
                       : std::to_string(size);
  piece.pattern = fmt::format("{}({}, {}, {});", piece.construct, to, from, count);
  return piece;
}

/// A loop that a compiler may take for a copy, though its two ends can overlap.
std::optional<Piece> FunctionWriter::copy_elements() {
  const Variable* target =
      variable_that([](const Variable& one) { return one.is_writable && one.extent > 1; });
  if (target == nullptr) {
    return std::nullopt;
  }
  const Variable& source = *variable_that(
      [&](const Variable& one) { return one.extent > 1 && one.shape.name == target->shape.name; });
  const int count = dice_.between(2, std::min(target->extent, source.extent));
  const int to = dice_.between(0, target->extent - count);
  const int from = dice_.between(0, source.extent - count);
  Piece piece{.construct = "copy-loop"};
  const std::string end =
      dice_.chance(30) ? fmt::format("{} % {}", adopt(piece, value(ValueType::u32, 0)), count + 1)
                       : std::to_string(count);
  piece.pattern =
      fmt::format("for (int {}) {}[at + {}] = {}[at + {}];",
                  dice_.chance(60) ? fmt::format("at = 0, count = {}; at < count; ++at", end)
                                   : fmt::format("at = {}; at-- > 0;", end),
                  target->name, to, source.name, from);
  return piece;
}

std::optional<Piece> FunctionWriter::call(const Callee& callee) {
  Piece piece{.construct = "call"};
  std::vector<std::string> arguments;
  for (const Variable& parameter : callee.parameters) {
    if (parameter.extent == 0) {
      arguments.push_back(adopt(piece, whole(parameter.shape)));
      continue;
    }
    const Variable* array = variable_that([&](const Variable& one) {
      return one.is_writable && one.extent >= parameter.extent &&
             one.shape.name == parameter.shape.name;
    });
    if (array == nullptr) {
      return std::nullopt;
    }
    arguments.push_back(
        fmt::format("{} + {}", array->name, dice_.between(0, array->extent - parameter.extent)));
  }
  piece.pattern = fmt::format("{}({})", callee.name, join(arguments, ", "));
  return piece;
}

std::optional<Piece> FunctionWriter::call_statement() {
  const Callee callee = dice_.pick(callees);
  std::optional<Piece> piece = call(callee);
  if (!piece) {
    return std::nullopt;
  }
  // The place of the result must not depend on what the call changes.
  const Variable* target = variable_that([&](const Variable& one) {
    return one.is_writable && one.shape.name == callee.result.name &&
           (one.extent == 0 || (callee.is_pure() && !one.shape.is_scalar()));
  });
  if (target != nullptr) {
    piece->pattern.insert(0, adopt(*piece, element(*target)) + " = ");
  }
  piece->pattern += ';';
  return piece;
}

}  // namespace kerndiff
