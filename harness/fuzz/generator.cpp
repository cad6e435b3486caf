#include "harness/fuzz/generator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "harness/fuzz/literals.hpp"
#include "harness/fuzz/low_generator.hpp"
#include "harness/fuzz/swarm.hpp"
#include "harness/fuzz/writer.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// The words of a thread's output before these belong to the grammar's statements.
constexpr int first_free_word = 8;
constexpr std::size_t most_members_shown = 6;

class ProgramWriter {
 public:
  ProgramWriter(const Lineage& lineage, const Leanings& leanings)
      : dice_(lineage.swarm_seed),
        swarm_(lineage.inherit(choose_swarm(dice_, leanings, lineage.turn), dice_)),
        kernel_(dice_, swarm_) {}

  Program write() {
    for (int left = dice_.between(2, 4); left > 0; --left) {
      add_scalar();
    }
    for (int left = dice_.between(swarm_.copy_share == 0 ? 0 : 1, 2); left > 0; --left) {
      shapes_.push_back(dice_.chance(30)
                            ? random_vector(dice_)
                            : random_struct(dice_, swarm_.types, shapes_, program_.globals));
    }
    for (int left = dice_.between(swarm_.copy_share == 0 ? 0 : 2, 4); left > 0; --left) {
      add_object();
    }
    add_alias();
    for (int left = dice_.pick(std::array{0, 0, 0, 1, 2}); left > 0; --left) {
      add_function();
    }
    program_.body = kernel_.block(dice_.between(2, 7));
    prune(program_);
    for (const Variable& variable : kernel_.variables) {
      if (std::ranges::count(program_.locals, variable.name, &Definition::name) != 0) {
        show(variable);
      }
    }
    return std::move(program_);
  }

 private:
  std::string new_name(char letter) { return fmt::format("{}{}", letter, name_count_++); }

  Variable new_scalar(char letter) {
    const ValueType type = dice_.chance(6) ? ValueType::boolean : dice_.pick(swarm_.types);
    Variable variable{new_name(letter), scalar_shape(type)};
    // A float may hold a NaN, and not every byte is a bool.
    variable.storage = type_sets::integers.has(type) ? variable.name : "";
    return variable;
  }

  void declare(Variable variable, Piece piece) {
    program_.locals.push_back({variable.name, std::move(piece)});
    kernel_.variables.push_back(std::move(variable));
  }

  void add_scalar() {
    const Variable variable = new_scalar('v');
    const ValueType type = variable.shape.members[0].type;
    Piece first = dice_.chance(70) ? input_value(type, dice_.below(input_numbers_per_thread))
                                   : kernel_.value(type, 1);
    declare(variable, {.pattern = fmt::format("{} {} = `0`;", variable.shape.name, variable.name),
                       .parts = {std::move(first)}});
  }

  /// The position of so many free words, which is aligned for any shape.
  int claim_words(int bytes) {
    const int start = next_word_ + next_word_ % 2;
    next_word_ = start + (bytes + 7) / 8;
    return start;
  }

  /// Somewhere in the thread's random input.
  std::string input_for(const Variable& variable) {
    const int step = variable.shape.alignment;
    return fmt::format("bytes + {}",
                       dice_.between(0, input_bytes_per_thread - variable.size()) / step * step);
  }

  std::string literals_for(const Variable& variable) {
    std::vector<std::string> literals;
    for (int left = dice_.between(1, variable.extent); left > 0; --left) {
      const std::string literal = random_literal(dice_, variable.shape.members[0].type);
      // Infinities and NaN are calls, which no table may hold.
      literals.push_back(literal.find("__") == std::string::npos ? literal : "0");
    }
    return join(literals, ", ");
  }

  std::string local_declaration(Variable& variable) {
    if (!variable.shape.is_scalar() && dice_.chance(60)) {
      variable.extent = 0;
    }
    const std::string head = fmt::format(
        "{}{} {}{}", dice_.chance(15) ? "alignas(16) " : "", variable.shape.name, variable.name,
        variable.extent == 0 ? "" : fmt::format("[{}]", variable.extent));
    if (dice_.chance(40)) {
      return fmt::format("{} = {{{}}};", head,
                         variable.shape.is_scalar() ? literals_for(variable) : "");
    }
    if (variable.extent == 0 && dice_.chance(60)) {
      return fmt::format("{} = *(const {}*)({});", head, variable.shape.name, input_for(variable));
    }
    return fmt::format("{};\n{}", head, filling(variable));
  }

  std::string filling(const Variable& variable) {
    // A memcpy goes byte by byte, and that much code is slow to compile.
    if (variable.extent != 0 && dice_.chance(80)) {
      return fmt::format("for (int at = 0; at < {}; ++at) {}[at] = ((const {}*)({}))[at];",
                         variable.extent, variable.name, variable.shape.name, input_for(variable));
    }
    return fmt::format("memcpy({}{}, {}, {});", variable.extent == 0 ? "&" : "", variable.name,
                       input_for(variable), variable.size());
  }

  /// Puts the variable in one of the address spaces.
  std::string declaration(Variable& variable) {
    const std::string& type = variable.shape.name;
    const std::string pointer = fmt::format("{}* {} = ({}*)", type, variable.name, type);
    const int space = dice_.below(10);
    if (space < 2 && variable.shape.is_dense) {
      outputs_.insert(variable.name);
      return fmt::format("{}(out + {});{}", pointer, claim_words(variable.size()),
                         dice_.chance(50) ? '\n' + filling(variable) : "");
    }
    if (space < 2) {
      const std::string table = new_name('g');
      program_.globals.push_back({table,
                                  {.pattern = fmt::format("__device__ {} {}[{}][{}];", type, table,
                                                          fuzz_threads, variable.extent)}});
      return fmt::format("{}{}[threadIdx.x];\n{}", pointer, table, filling(variable));
    }
    if (space == 2 && shared_bytes_ + largest_object_bytes <= shared_bytes_per_thread) {
      const int offset = std::exchange(shared_bytes_, shared_bytes_ + largest_object_bytes);
      return fmt::format("{}(pool + {} * threadIdx.x + {});\n{}", pointer, shared_bytes_per_thread,
                         offset, filling(variable));
    }
    variable.is_writable = space != 3 && (space != 4 || !variable.shape.is_scalar());
    if (space == 3) {
      variable.storage = "bytes";
      return fmt::format("const {}({});", pointer, input_for(variable));
    }
    if (!variable.is_writable) {
      const std::string table = new_name('g');
      const std::string_view qualifier = dice_.chance(50) ? "__constant__" : "__device__ const";
      program_.globals.push_back(
          {table,
           {.pattern = fmt::format("{} {} {}[{}] = {{{}}};", qualifier, type, table,
                                   variable.extent, literals_for(variable))}});
      return fmt::format("const {}* {} = {};", type, variable.name, table);
    }
    return local_declaration(variable);
  }

  /// A copy of an earlier one, or a new one in some address space.
  void add_object() {
    Variable variable{new_name('a')};
    variable.shape = shapes_.empty() || dice_.chance(35) ? scalar_shape(dice_.pick(swarm_.types))
                                                         : dice_.pick(shapes_);
    const int most = largest_object_bytes / variable.shape.size;
    variable.extent = dice_.between(1, std::min(most, variable.shape.is_scalar() ? 12 : 3));
    variable.storage = variable.name;
    Piece piece;
    const auto is_alike = [&](const Variable& other) {
      return other.shape.name == variable.shape.name;
    };
    if (!variable.shape.is_scalar() && std::ranges::any_of(kernel_.variables, is_alike) &&
        dice_.chance(40)) {
      variable.extent = 0;
      piece = {.pattern = fmt::format("{} {} = `0`;", variable.shape.name, variable.name),
               .parts = {kernel_.whole(variable.shape)}};
    } else {
      piece.pattern = declaration(variable);
    }
    declare(std::move(variable), std::move(piece));
  }

  const Variable* writable_array() {
    const Variable& variable = kernel_.variables[dice_.below(kernel_.variables.size())];
    return variable.extent != 0 && variable.is_writable ? &variable : nullptr;
  }

  /// A pointer into one of two arrays, which may lie in different address spaces.
  void add_alias() {
    const Variable* first = writable_array();
    const Variable* second = writable_array();
    if (first == nullptr || second == nullptr || first->shape.name != second->shape.name) {
      return;
    }
    const int extent = dice_.between(1, std::min(first->extent, second->extent));
    const Variable alias{new_name('p'), first->shape, extent, true, "", "generic-pointer"};
    outputs_.insert(alias.name);
    Piece piece{.pattern = fmt::format("{}* {} = `0` ? {} : {} + {};", alias.shape.name, alias.name,
                                       first->name, second->name, second->extent - extent),
                .parts = {kernel_.value(ValueType::boolean, 1)}};
    declare(alias, std::move(piece));
  }

  Variable new_parameter() {
    const Variable* array = writable_array();
    if (array != nullptr && dice_.chance(60)) {
      return {new_name('x'), array->shape, dice_.between(1, array->extent), true, "pointed to"};
    }
    if (shapes_.empty() || dice_.chance(50)) {
      return new_scalar('x');
    }
    const std::string name = new_name('x');
    return {name, dice_.pick(shapes_), 0, true, name};
  }

  void add_function() {
    FunctionWriter writer(dice_, swarm_);
    std::vector<std::string> parameters;
    for (int left = dice_.between(1, 4); left > 0; --left) {
      const Variable& parameter = writer.variables.emplace_back(new_parameter());
      parameters.push_back(fmt::format("{}{} {}", parameter.shape.name,
                                       parameter.extent == 0 ? "" : "*", parameter.name));
    }
    const Shape result = dice_.pick(dice_.chance(60) ? writer.variables : kernel_.variables).shape;
    writer.result = result;
    const Callee callee{new_name('h'), result, writer.variables};
    Piece piece{.pattern = fmt::format("__device__ {}{} {}({}) {{\n`0`return `1`;\n}}",
                                       dice_.chance(60) ? "__noinline__ " : "", result.name,
                                       callee.name, join(parameters, ", "))};
    piece.parts.push_back(writer.block(dice_.between(0, 3)));
    piece.parts.push_back(writer.whole(result));
    program_.globals.push_back({callee.name, std::move(piece)});
    kernel_.callees.push_back(callee);
  }

  void show_member(Piece read) {
    const ValueType type = read.type;
    read.kind = Piece::Kind::value;
    read.pattern = fmt::format("{}({})", name_of(type), read.pattern);
    std::string_view bits = width_of(type) > 64 ? "u64(`0`) ^ u64(`0` >> 64) * 3" : "`0`";
    if (type_sets::floats.has(type)) {
      bits = type == ValueType::f32 ? "__float_as_uint(number(`0`))"
                                    : "__double_as_longlong(number(`0`))";
    }
    program_.body.parts.push_back({Piece::Kind::statement,
                                   fmt::format("out[{}] = {};", next_word_++, bits),
                                   {std::move(read)}});
  }

  /// Ends the body by writing out what the variable holds, or a sample of that.
  void show(const Variable& variable) {
    if (!variable.is_writable || outputs_.contains(variable.name)) {
      return;
    }
    if (!variable.is_plain() && variable.shape.is_dense && dice_.chance(30)) {
      program_.body.parts.push_back(
          {Piece::Kind::statement,
           fmt::format("memcpy(out + {}, {}{}, {});", claim_words(variable.size()),
                       variable.extent == 0 ? "&" : "", variable.name, variable.size())});
      return;
    }
    std::vector<Piece> reads;
    for (int outer = 0; outer < std::max(variable.extent, 1); ++outer) {
      for (const Member& member : variable.shape.members) {
        for (int inner = 0; inner < std::max(member.extent, 1); ++inner) {
          reads.push_back(kernel_.access(variable, member, std::pair(outer, inner)));
        }
      }
    }
    while (reads.size() > most_members_shown) {
      reads.erase(reads.begin() + dice_.below(reads.size()));
    }
    for (Piece& read : reads) {
      show_member(std::move(read));
    }
  }

  Dice dice_;
  Swarm swarm_;
  FunctionWriter kernel_;
  Program program_;
  std::vector<Shape> shapes_;
  /// The variables that need not be written out at the end.
  Names outputs_;
  int name_count_ = 0;
  int next_word_ = first_free_word;
  int shared_bytes_ = 0;
};

}  // namespace

Program generate_program(std::uint64_t seed, std::uint64_t number, Family family) {
  const auto seed_of = [&](std::uint64_t one) {
    return short_digest(fmt::format("program {} {}", seed, one));
  };
  const std::uint64_t parent = parent_of(number);
  Lineage lineage{seed_of(parent), parent};
  if (parent != number) {
    lineage.own_seed = seed_of(number);
    lineage.parents_constructs = constructs_of(generate_program(seed, parent, family));
  }
  if (is_lowered(family)) {
    return generate_low_program(lineage, family);
  }
  const bool uses_libraries = family == Family::libraries;
  // The headers of the small floats cost as much as several programs, so few batches have them.
  const bool may_use_headers = uses_libraries || input_seed_of(seed, parent) % 8 == 0;
  Program program =
      ProgramWriter(lineage, {may_use_headers, uses_libraries, family == Family::dormant}).write();
  program.family = family;
  return program;
}

Names constructs_in(Family family) {
  // Each row has several turns among so many.
  constexpr std::uint64_t enough_programs = 2000;
  Names constructs;
  for (std::uint64_t number = 0; number < enough_programs; ++number) {
    constructs.merge(constructs_of(generate_program(1, number, family)));
  }
  return constructs;
}

std::uint64_t input_seed_of(std::uint64_t seed, std::uint64_t number) {
  // JSON tools keep a number of 32 bits whole.
  return short_digest(fmt::format("batch {} {}", seed, number / programs_per_batch)) >> 32;
}

}  // namespace kerndiff
