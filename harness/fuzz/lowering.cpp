#include "harness/fuzz/lowering.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <bit>
#include <utility>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

bool is_real(ValueType type) {
  return type_sets::floats.has(type);
}

/// As C++ converts an unsigned integer, a truth or a float.
std::string ir_conversion(ValueType to, ValueType from) {
  if (to == ValueType::boolean && from != to) {
    return fmt::format("%.r = icmp ne {} `0`, 0", ir_type(from));
  }
  const bool widens = from == ValueType::boolean || width_of(from) < width_of(to);
  const char* const between_likes =
      is_real(to) ? (widens ? "fpext" : "fptrunc") : (widens ? "zext" : "trunc");
  const char* const cast = to == from                     ? "bitcast"
                           : is_real(to) == is_real(from) ? between_likes
                                                          : "uitofp";
  return fmt::format("%.r = {} {} `0` to {}", cast, ir_type(from), ir_type(to));
}

std::string ptx_conversion(ValueType to, ValueType from) {
  if (to == from) {
    return fmt::format("mov.{} %.r, `0`;", ptx_type(to));
  }
  if (to == ValueType::boolean) {
    return fmt::format("setp.ne.{} %.r, `0`, 0;", ptx_type(from));
  }
  if (from == ValueType::boolean) {
    return fmt::format("selp.{0} %.r, 1{1}, 0{1}, `0`;", ptx_type(to, 'T'),
                       is_real(to) ? ".0" : "");
  }
  const bool rounds = is_real(to) && from != ValueType::f32;
  return fmt::format("cvt{}.{}.{} %.r, `0`;", rounds ? ".rn" : "", ptx_type(to, 'T'),
                     ptx_type(from, 'T'));
}

std::string ir_number(ValueType type, std::int64_t number) {
  if (is_real(type)) {
    const double value =
        type == ValueType::f32 ? static_cast<float>(number) : static_cast<double>(number);
    return fmt::format("{:#018x}", std::bit_cast<std::uint64_t>(value));
  }
  const int unused = std::max(0, 64 - width_of(type));
  return type == ValueType::boolean ? fmt::format("{}", number != 0)
                                    : std::to_string(number << unused >> unused);
}

std::string ptx_number(ValueType type, std::int64_t number) {
  if (type == ValueType::boolean) {
    return fmt::format("setp.ne.s32 %.r, {}, 0;", number == 0 ? 0 : 1);
  }
  const std::uint64_t bits =
      type == ValueType::f32   ? std::bit_cast<std::uint32_t>(static_cast<float>(number))
      : type == ValueType::f64 ? std::bit_cast<std::uint64_t>(static_cast<double>(number))
                               : static_cast<std::uint64_t>(number);
  const int unused = 64 - width_of(type);
  return fmt::format("mov.{} %.r, {:#x};", ptx_type(type), bits << unused >> unused);
}

/// As input_value has it.
std::string lowered_input(bool is_ptx, ValueType type, int position) {
  const bool is_long = width_of(type) > 32;
  const std::string_view name =
      is_real(type) ? (is_long ? "doubles" : "floats") : (is_long ? "longs" : "ints");
  if (is_ptx) {
    const std::string place = fmt::format("[%{}+{}]", name, position * (is_long ? 8 : 4));
    return type == ValueType::boolean
               ? fmt::format("ld.b32 %.w, {};\nand.b32 %.w, %.w, 1;\nsetp.ne.b32 %.r, %.w, 0;",
                             place)
               : fmt::format("ld.{} %.r, {};", ptx_type(type), place);
  }
  const std::string stored = is_real(type) ? ir_type(type) : is_long ? "i64" : "i32";
  const char* const cast = stored == ir_type(type) ? "bitcast" : is_long ? "sext" : "trunc";
  return fmt::format(
      "%.p = getelementptr {0}, {0}* %{1}, i32 {2}\n%.v = load {0}, {0}* %.p\n%.r = {3} {0} %.v to "
      "{4}",
      stored, name, position, cast, ir_type(type));
}

class Lowering {
 public:
  explicit Lowering(bool is_ptx) : is_ptx_(is_ptx) {}

  /// Returns what stands for it as an operand.
  std::string add(const Piece& piece) {
    if (piece.kind == Piece::Kind::block) {
      std::ranges::for_each(piece.parts, [&](const Piece& part) { add(part); });
      return "";
    }
    if (piece.kind == Piece::Kind::fixed && piece.parts.empty() &&
        piece.lowered.find(' ') == std::string::npos) {
      return piece.lowered;
    }
    if (piece.lowered == "@thread") {
      const char* const index =
          is_ptx_ ? "mov.u32 %.r, %tid.x;" : "%.r = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()";
      return add(converted_value(piece.type, {.kind = Piece::Kind::value, .lowered = index}));
    }
    if (std::int64_t number = 0;
        !is_ptx_ && RE2::FullMatch(piece.lowered, "@number (.*)", &number)) {
      return ir_number(piece.type, number);
    }
    return add_code(piece, code_of(piece));
  }

  std::string text() && { return declarations_ + code_; }

 private:
  std::string code_of(const Piece& piece) const {
    const ValueType type = piece.type;
    const std::string argument = piece.lowered.substr(piece.lowered.find(' ') + 1);
    if (piece.lowered == "@convert") {
      return (is_ptx_ ? ptx_conversion : ir_conversion)(type, piece.parts.at(0).type);
    }
    if (piece.lowered.starts_with("@number ")) {
      return ptx_number(type, std::stoll(argument));
    }
    if (piece.lowered.starts_with("@input ")) {
      return lowered_input(is_ptx_, type, std::stoi(argument));
    }
    if (piece.lowered.starts_with("@read ")) {
      return is_ptx_ ? fmt::format("mov.{} %.r, %{};", ptx_type(type), argument)
                     : fmt::format("%.r = load {0}, {0}* %{1}", ir_type(type), argument);
    }
    return piece.lowered;
  }

  std::string add_code(const Piece& piece, std::string code) {
    std::vector<std::string> operands;
    operands.reserve(piece.parts.size());
    for (const Piece& part : piece.parts) {
      const bool is_later = part.kind == Piece::Kind::block || part.kind == Piece::Kind::statement;
      operands.push_back(is_later ? "" : add(part));
    }
    const std::string own = fmt::format("t{}_", ++count_);
    if (is_ptx_) {
      declare_registers(code, own, piece.type);
    }
    code = replaced(replaced(code, "%.", '%' + own), "$.", '$' + own);
    code = replaced(replaced(code, "%break", '%' + exit_), "$break", '$' + exit_);
    const std::string outer_exit = std::exchange(exit_, piece.binds.empty() ? exit_ : own + "done");
    for (std::string_view line : split(code, '\n')) {
      const bool is_block =
          line.size() == 3 && line[0] == '`' && operands.at(line[1] - '0').empty();
      if (is_block) {
        add(piece.parts[line[1] - '0']);
        continue;
      }
      line.remove_prefix(line.starts_with('%') && line.ends_with(':') ? 1 : 0);
      code_ += line.ends_with(':') ? "" : "  ";
      code_ += with_holes_filled(
                   line, [&](std::string_view hole) { return operands.at(hole[0] - '0'); }) +
               '\n';
    }
    exit_ = outer_exit;
    return '%' + own + 'r';
  }

  void declare_registers(const std::string& code, const std::string& own, ValueType type) {
    static const RE2 name(R"(%\.(\w+))");
    Names names;
    re2::StringPiece rest(code);
    for (std::string found; RE2::FindAndConsume(&rest, name, &found);) {
      if (names.insert(found).second) {
        const std::string kind = found[0] == 'p'   ? "pred"
                                 : found[0] == 'w' ? "b32"
                                 : found[0] == 'd' ? "b64"
                                                   : ptx_type(type);
        declarations_ += fmt::format("  .reg .{} %{}{};\n", kind, own, found);
      }
    }
  }

  bool is_ptx_;
  std::string declarations_;
  std::string code_;
  /// The label after the innermost loop.
  std::string exit_;
  int count_ = 0;
};

}  // namespace

std::string ir_type(ValueType type) {
  if (is_real(type)) {
    return type == ValueType::f32 ? "float" : "double";
  }
  return fmt::format("i{}", type == ValueType::boolean ? 1 : width_of(type));
}

std::string ptx_type(ValueType type, char kind) {
  if (type == ValueType::boolean) {
    return "pred";
  }
  return kind == 'T' ? std::string(name_of(type))
                     : fmt::format("{}{}", static_cast<char>(kind - 'A' + 'a'), width_of(type));
}

std::string lowered_call(bool is_ptx, std::string_view callee, ValueType result,
                         std::span<const ValueType, 2> parameters, std::string_view array) {
  return is_ptx ? fmt::format("call (%.t), {}, (`0`, `1`, %{});", callee, array)
                : fmt::format("%.t = call {} @{}({} `0`, {} `1`, i8* %{})", ir_type(result), callee,
                              ir_type(parameters[0]), ir_type(parameters[1]), array);
}

std::string lower(bool is_ptx, std::span<const Piece* const> pieces) {
  Lowering lowering(is_ptx);
  for (const Piece* piece : pieces) {
    lowering.add(*piece);
  }
  return std::move(lowering).text();
}

}  // namespace kerndiff
