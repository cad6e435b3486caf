#include "harness/fuzz/low_generator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "harness/fuzz/low_writer.hpp"
#include "harness/fuzz/lowering.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// The bytes of a thread's output at which the copies of its arrays start. Its variables go first.
constexpr int first_array_place = 128;
constexpr int weight_in_turn = 12;

/// A linked program has no floats, since its link could contract them, and no integers of 128 bits,
/// which C++ needs an option for.
TypeSet types_of(Family family) {
  using namespace type_sets;
  return family == Family::ir    ? signless
         : family == Family::ptx ? from_16 | floats | truths
                                 : registers | truths;
}

bool fits(const LowOperation& row, Family family) {
  const TypeSet types = types_of(family);
  for (const std::string_view name : names_of(ValueType{})) {
    if (!types.has(from_name<ValueType>(name).value()) &&
        row.meaning.find(fmt::format("`{}`", name)) != std::string_view::npos) {
      return false;
    }
  }
  return !(row.types & types).empty() && !(family == Family::ptx ? row.ptx : row.ir).empty();
}

class LowProgramWriter {
 public:
  LowProgramWriter(const Lineage& lineage, Family family)
      : dice_(lineage.swarm_seed),
        program_{.family = family},
        swarm_(lineage.inherit(choose_rows(lineage.turn), dice_)),
        kernel_(dice_, swarm_, true) {}

  Program write() {
    add_table();
    for (int left = dice_.between(2, 5); left > 0; --left) {
      add_variable(left <= 2 ? (left == 1 ? ValueType::u32 : swarm_.types.back())
                             : dice_.pick(swarm_.types));
    }
    for (int left = dice_.between(is_linked() ? 1 : 0, 3); left > 0; --left) {
      add_array();
    }
    add_choice_of_arrays();
    for (int left = is_linked() ? dice_.between(1, 3) : dice_.pick(std::array{0, 0, 1}); left > 0;
         --left) {
      add_function();
    }
    program_.body = kernel_.block(dice_.between(2, 6));
    program_.is_body_in_ir = dice_.chance(50);
    prune(program_);
    for (const Definition& local : program_.locals) {
      if (const auto shown = shows_.find(local.name); shown != shows_.end()) {
        program_.body.parts.push_back(shown->second);
      }
    }
    return std::move(program_);
  }

 private:
  bool is_linked() const { return program_.family == Family::linked; }
  bool is_ptx() const { return program_.family == Family::ptx; }

  LowSwarm choose_rows(std::uint64_t turn) {
    using enum ValueType;
    const Family family = program_.family;
    LowSwarm swarm{.is_ptx = is_ptx(), .types = {u32, u64}};
    for (const ValueType type : {u8, u16, u32, u64, u128, f32, f64}) {
      if (types_of(family).has(type) && dice_.chance(type < u128 ? 50 : 20)) {
        swarm.types.push_back(type);
      }
    }
    const std::array tables{value_operations(), statement_operations()};
    const std::size_t in_turn = turn % (tables[0].size() + tables[1].size());
    std::map<std::string_view, int> weights{{"", 2}};
    std::size_t position = 0;
    for (const std::span<const LowOperation>& table : tables) {
      auto& rows = &table == tables.data() ? swarm.values : swarm.statements;
      for (const LowOperation& row : table) {
        const int weight =
            weights.try_emplace(row.construct, dice_.pick(std::array{0, 0, 0, 1, 3})).first->second;
        const bool has_turn = position++ == in_turn;
        if (fits(row, family)) {
          rows.insert(rows.end(), has_turn ? weight_in_turn : weight, &row);
          add_type_for(has_turn ? row.types & types_of(family) : TypeSet{}, swarm);
        }
      }
    }
    swarm.literal_share = dice_.pick(std::array{10, 20, 40, 70});
    swarm.expression_depth = dice_.between(1, 3);
    return swarm;
  }

  void add_type_for(TypeSet wanted, LowSwarm& swarm) {
    while (!wanted.empty()) {
      if (const auto type = static_cast<ValueType>(dice_.below(names_of(ValueType{}).size()));
          wanted.has(type)) {
        return swarm.types.push_back(type);
      }
    }
  }

  void add_table() {
    std::vector<std::string> numbers;
    std::string escaped;
    for (int left = array_bytes; left > 0; --left) {
      const int byte = dice_.below(256);
      numbers.push_back(std::to_string(byte));
      escaped += fmt::format("\\{:02X}", byte);
    }
    const std::string list = join(numbers, ", ");
    const Piece piece{
        .pattern = fmt::format("__constant__ __align__(16) u8 table[32] = {{{}}};", list),
        .lowered =
            is_ptx()
                ? fmt::format(".const .align 16 .b8 table[32] = {{{}}};", list)
                : fmt::format("@table = addrspace(4) global [32 x i8] c\"{}\", align 16", escaped)};
    program_.globals.push_back({"table", piece, dice_.chance(50)});
  }

  std::string declaration(const LowVariable& variable, std::string_view first) const {
    return is_ptx() ? fmt::format(".reg .{0} %{1};\nmov.{0} %{1}, {2};", ptx_type(variable.type),
                                  variable.name, first)
                    : fmt::format("%{1} = alloca {0}\nstore {0} {2}, {0}* %{1}",
                                  ir_type(variable.type), variable.name, first);
  }

  void add_variable(ValueType type) {
    const LowVariable variable{fmt::format("v{}", kernel_.variables.size()), type};
    Piece piece{.pattern = fmt::format("{} {} = `0`;", name_of(type), variable.name),
                .lowered = declaration(variable, "`0`")};
    adopt(piece, dice_.chance(75) ? input_value(type, dice_.below(input_numbers_per_thread))
                                  : kernel_.value(type, 1));
    program_.locals.push_back({variable.name, std::move(piece)});
    shows_[variable.name] = showing(variable, 16 * static_cast<int>(kernel_.variables.size()));
    kernel_.variables.push_back(variable);
  }

  Piece showing(const LowVariable& variable, int place) const {
    const bool is_real = type_sets::floats.has(variable.type);
    const ValueType type = variable.type == ValueType::boolean ? ValueType::u32 : variable.type;
    const char* const ir =
        "%.a = getelementptr i8, i8* %out, i32 {1}\n%.p = bitcast i8* %.a to {0}*\n";
    Piece piece{.kind = Piece::Kind::statement,
                .pattern = fmt::format("*({}*)((u8*)out + {}) = {}(`0`);", name_of(type), place,
                                       is_real ? "number" : ""),
                .type = type};
    if (is_ptx()) {
      piece.lowered =
          is_real ? fmt::format("setp.num.{0} %.p, `0`, `0`;\nselp.{0} %.t, `0`, 7.0, %.p;\n",
                                name_of(type))
                  : "";
      piece.lowered +=
          fmt::format("st.{} [%out+{}], {};", ptx_type(type), place, is_real ? "%.t" : "`0`");
    } else {
      piece.lowered = fmt::format(fmt::runtime(ir), ir_type(type), place);
      piece.lowered +=
          is_real
              ? fmt::format("%.o = fcmp ord {0} `0`, `0`\n%.t = select i1 %.o, {0} `0`, {0} 7.0\n",
                            ir_type(type))
              : "";
      piece.lowered +=
          fmt::format("store {0} {1}, {0}* %.p", ir_type(type), is_real ? "%.t" : "`0`");
    }
    adopt(piece,
          type == variable.type ? read_of(variable) : converted_value(type, read_of(variable)));
    return piece;
  }

  /// Copies an array's worth of bytes, between two places that are aligned.
  std::string copying(const std::string& to, int to_offset, const std::string& from,
                      int from_offset) {
    std::string code;
    if (!is_ptx() && dice_.chance(40)) {
      return fmt::format(
          "%.to = getelementptr i8, i8* %{}, i32 {}\n%.from = getelementptr i8, i8* %{}, i32 {}\n"
          "call void @llvm.memcpy.p0i8.p0i8.i64(i8* align 16 %.to, i8* align 16 %.from, i64 32, i1 "
          "false)",
          to, to_offset, from, from_offset);
    }
    for (int at = 0; at < array_bytes; at += 8) {
      code += fmt::format(
          fmt::runtime(
              is_ptx()
                  ? "ld.b64 %.d, [%{2}+{3}];\nst.b64 [%{0}+{1}], %.d;\n"
                  : "%.f{4} = getelementptr i8, i8* %{2}, i32 {3}\n%.g{4} = bitcast i8* %.f{4} to "
                    "i64*\n"
                    "%.v{4} = load i64, i64* %.g{4}\n%.t{4} = getelementptr i8, i8* %{0}, i32 {1}\n"
                    "%.u{4} = bitcast i8* %.t{4} to i64*\nstore i64 %.v{4}, i64* %.u{4}\n"),
          to, to_offset + at, from, from_offset + at, at);
    }
    return code.substr(0, code.size() - 1);
  }

  /// On the stack, in shared memory, or in the output.
  void add_array() {
    const int number = static_cast<int>(kernel_.arrays.size());
    const std::string name = fmt::format("m{}", number);
    const int place = first_array_place + number * array_bytes;
    const int space = dice_.below(4);
    Piece piece;
    if (space < 2) {
      piece.pattern = fmt::format("alignas(16) u8 {}[32];", name);
      piece.lowered = fmt::format(
          fmt::runtime(
              is_ptx() ? ".local .align 16 .b8 {0}_bytes[32];\n.reg .b64 %{0};\ncvta.local.u64 "
                         "%{0}, {0}_bytes;"
                       : "%.m = alloca [32 x i8], align 16\n%{0} = bitcast [32 x i8]* %.m to i8*"),
          name);
    } else {
      const char* const base = space == 2 ? "own_pool" : "out";
      const int offset = space == 2 ? number * array_bytes : place;
      piece.pattern = fmt::format("u8* {} = {} + {};", name,
                                  space == 2 ? "pool + 128 * threadIdx.x" : "(u8*)out", offset);
      piece.lowered =
          fmt::format(fmt::runtime(is_ptx() ? ".reg .b64 %{0};\nadd.u64 %{0}, %{1}, {2};"
                                            : "%{0} = getelementptr i8, i8* %{1}, i32 {2}"),
                      name, base, offset);
      kernel_.spots.push_back(name);
    }
    const int input = 16 * dice_.below(6);
    piece.pattern += fmt::format("\nmove_bytes({}, bytes + {}, 32);", name, input);
    piece.lowered += '\n' + copying(name, 0, "bytes", input);
    program_.locals.push_back({name, std::move(piece)});
    kernel_.arrays.push_back(name);
    if (space != 3) {
      shows_[name] = {.kind = Piece::Kind::statement,
                      .pattern = fmt::format("move_bytes((u8*)out + {}, {}, 32);", place, name),
                      .lowered = copying("out", place, name, 0)};
    }
  }

  /// A pointer to one of two arrays, which may lie in different address spaces.
  void add_choice_of_arrays() {
    if (kernel_.arrays.size() < 2 || dice_.chance(60)) {
      return;
    }
    Piece piece{.pattern = "u8* either = `0` ? m0 : m1;",
                .construct = "generic-pointer",
                .lowered = is_ptx() ? ".reg .b64 %either;\nselp.b64 %either, %m0, %m1, `0`;"
                                    : "%either = select i1 `0`, i8* %m0, i8* %m1"};
    adopt(piece, kernel_.value(ValueType::boolean, 1));
    program_.locals.push_back({"either", std::move(piece)});
    kernel_.arrays.emplace_back("either");
  }

  /// Narrow integers and truths have no one way to be passed between languages.
  ValueType passed_type() {
    const ValueType type = dice_.pick(swarm_.types);
    const bool is_plain = program_.family == Family::ir || width_of(type) >= 32;
    return is_plain ? type : ValueType::u32;
  }

  void add_function() {
    const ValueType result = passed_type();
    const ValueType first = passed_type();
    const LowCallee callee{
        fmt::format("h{}", kernel_.callees.size()), result, {first, passed_type()}};
    LowWriter writer(dice_, swarm_, false);
    writer.variables = {{"x0", first}, {"x1", callee.parameters[1]}};
    writer.arrays = {"array"};
    writer.callees = kernel_.callees;
    const bool stays_apart = dice_.chance(50);
    Piece piece{
        .pattern = fmt::format(
            "extern \"C\" __device__ {}{} {}({} x0, {} x1, u8* array) {{\n`0`return `1`;\n}}",
            stays_apart ? "__noinline__ " : "", name_of(result), callee.name, name_of(first),
            name_of(callee.parameters[1])),
        .type = result};
    const auto type_name = [&](ValueType type) {
      return is_ptx() ? ptx_type(type) : ir_type(type);
    };
    // Its head, which a batch takes from the first line.
    piece.lowered = fmt::format(
        fmt::runtime(
            is_ptx()
                ? ".func (.reg .{0} %result) {1}(.reg .{2} %a0, .reg .{3} %a1, .reg .b64 %array)"
                : "define {0} @{1}({2} %a0, {3} %a1, i8* %array){4}"),
        type_name(result), callee.name, type_name(first), type_name(callee.parameters[1]),
        stays_apart ? " noinline" : "");
    piece.lowered += fmt::format("\n{}\n{}", declaration(writer.variables[0], "%a0"),
                                 declaration(writer.variables[1], "%a1"));
    adopt(piece, writer.block(dice_.between(1, 3)));
    adopt(piece, writer.value(result, 2));
    program_.globals.push_back({callee.name, std::move(piece), dice_.chance(50)});
    kernel_.callees.push_back(callee);
  }

  Dice dice_;
  Program program_;
  LowSwarm swarm_;
  LowWriter kernel_;
  /// The statements that write each variable or array out at the end.
  std::map<std::string, Piece> shows_;
};

}  // namespace

Program generate_low_program(const Lineage& lineage, Family family) {
  return LowProgramWriter(lineage, family).write();
}

}  // namespace kerndiff
