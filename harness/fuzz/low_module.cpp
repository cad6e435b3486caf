#include "harness/fuzz/low_module.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <map>

#include "harness/fuzz/lowering.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

struct Pointer {
  std::string_view name;
  std::string_view element;
  int bytes_per_thread;
};

constexpr auto pointers =
    std::to_array<Pointer>({{"out", "i8", 8 * output_words_per_thread},
                            {"bytes", "i8", input_bytes_per_thread},
                            {"ints", "i32", 4 * input_numbers_per_thread},
                            {"longs", "i64", 8 * input_numbers_per_thread},
                            {"floats", "float", 4 * input_numbers_per_thread},
                            {"doubles", "double", 8 * input_numbers_per_thread}});

constexpr std::string_view ir_head =
    "target datalayout = \"e-p:64:64:64-i1:8:8-i8:8:8-i16:16:16-i32:32:32-i64:64:64-i128:128:128-"
    "f32:32:32-f64:64:64-v16:16:16-v32:32:32-v64:64:64-v128:128:128-n16:32:64\"\n"
    "target triple = \"nvptx64-nvidia-cuda\"\n\n"
    "@pool = external addrspace(3) global [0 x i8], align 16\n";
constexpr std::string_view ir_tail = "!nvvmir.version = !{!0}\n!0 = !{i32 2, i32 0}\n";

/// `pattern` has a place for the name, and one for the element's type.
std::string for_each_pointer(std::string_view pattern, std::string_view separator = ", ") {
  std::vector<std::string> parts;
  parts.reserve(pointers.size());
  for (const auto& [name, element, bytes] : pointers) {
    parts.push_back(fmt::format(fmt::runtime(pattern), name, element, bytes));
  }
  return join(parts, separator);
}

/// The code of a function, after what it needs for its loops and its shared memory.
std::string function_body(bool is_ptx, const std::vector<const Piece*>& pieces) {
  const std::string code = lower(is_ptx, pieces);
  std::string start;
  for (const std::string_view counter : {"%k0", "%k1"}) {
    if (code.find(counter) != std::string::npos) {
      start +=
          fmt::format(fmt::runtime(is_ptx ? "  .reg .b64 {};\n" : "  {} = alloca i64\n"), counter);
    }
  }
  if (code.find("%own_pool") != std::string::npos) {
    start += is_ptx ? "  .reg .b32 %thread;\n  .reg .b64 %own_pool;\n  mov.u32 %thread, %tid.x;\n"
                      "  cvta.shared.u64 %own_pool, pool;\n  mad.wide.u32 %own_pool, %thread, 128, "
                      "%own_pool;\n"
                    : "  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n  %own = mul i32 "
                      "%thread, 128\n"
                      "  %whole_pool = addrspacecast [0 x i8] addrspace(3)* @pool to i8*\n"
                      "  %own_pool = getelementptr i8, i8* %whole_pool, i32 %own\n";
  }
  return start + code;
}

/// A table, or a function whose parts are its statements and its result.
std::string global_text(bool is_ptx, const Piece& piece) {
  if (piece.parts.empty()) {
    return piece.lowered + '\n';
  }
  const std::size_t end_of_head = piece.lowered.find('\n');
  const Piece start{.kind = Piece::Kind::statement,
                    .lowered = piece.lowered.substr(end_of_head + 1)};
  const Piece end{.kind = Piece::Kind::statement,
                  .parts = {piece.parts[1]},
                  .lowered = is_ptx
                                 ? fmt::format("mov.{} %result, `0`;\nret;", ptx_type(piece.type))
                                 : fmt::format("ret {} `0`", ir_type(piece.type))};
  return fmt::format("{} {{\n{}}}\n", piece.lowered.substr(0, end_of_head),
                     function_body(is_ptx, {&start, piece.parts.data(), &end}));
}

std::string body_text(bool is_ptx, const Program& program) {
  std::vector<const Piece*> pieces;
  pieces.reserve(program.locals.size() + 1);
  for (const Definition& local : program.locals) {
    pieces.push_back(&local.piece);
  }
  pieces.push_back(&program.body);
  const std::string code = function_body(is_ptx, pieces);
  return is_ptx ? fmt::format(".func run({}) {{\n{}  ret;\n}}\n",
                              for_each_pointer(".reg .b64 %{0}"), code)
                : fmt::format("define void @run({}) noinline {{\n{}  ret void\n}}\n",
                              for_each_pointer("{1}* %{0}"), code);
}

/// What an IR unit must say of a table or a function that the C++ defines.
std::string external_text(const Piece& piece) {
  const std::string head = piece.lowered.substr(0, piece.lowered.find('\n'));
  return piece.parts.empty() ? "@table = external addrspace(4) global [32 x i8], align 16\n"
                             : replaced(head, "define", "declare") + '\n';
}

std::string programs_text(bool is_ptx, std::span<const Program> programs) {
  std::string all;
  for (const Program& program : programs) {
    const bool has_all = program.family != Family::linked;
    std::string text;
    for (const Definition& global : program.globals) {
      text += has_all || global.is_in_ir ? global_text(is_ptx, global.piece)
                                         : external_text(global.piece);
    }
    text += has_all || program.is_body_in_ir ? body_text(is_ptx, program) : "";
    all += '\n' + with_own_names(text, &program - programs.data());
  }
  return all;
}

/// A function for each type that `@same` is called with. It is weak, so the link might replace it.
std::string with_identities_defined(const std::string& code) {
  static const RE2 call("= call (.*) @same\\(");
  std::map<std::string, std::string> definitions;
  std::string text;
  for (const std::string_view line : split(code, '\n')) {
    std::string type;
    if (!RE2::PartialMatch(line, call, &type)) {
      text.append(line).push_back('\n');
      continue;
    }
    const std::string name = fmt::format("@same_{:x}", short_digest(type));
    definitions[name] = fmt::format(
        "define weak {0} {1}({0} %value) noinline {{\n  ret {0} %value\n}}\n", type, name);
    text += replaced(std::string(line), "@same", name) + '\n';
  }
  for (const auto& [name, definition] : definitions) {
    text += definition;
  }
  return text;
}

std::string as_module(const std::string& code) {
  static const RE2 call(R"(call (.*) (@llvm[\w.]+)\((.*)\))");
  static const RE2 operand(R"((<[^>]*>|\S+)[^,]*(, |$))");
  std::map<std::string, std::string> declarations;
  re2::StringPiece rest(code);
  for (std::string result, name, operands;
       RE2::FindAndConsume(&rest, call, &result, &name, &operands);) {
    RE2::GlobalReplace(&operands, operand, R"(\1\2)");
    declarations[name] = fmt::format("declare {} {}({})\n", result, name, operands);
  }
  std::string text = std::string(ir_head) + with_identities_defined(code) + '\n';
  for (const auto& [name, declaration] : declarations) {
    text += declaration;
  }
  return text + '\n' + std::string(ir_tail);
}

}  // namespace

std::string with_own_names(std::string text, std::size_t position) {
  static const RE2 name(R"(\b(h\d|run|table)\b)");
  RE2::GlobalReplace(&text, name, fmt::format(R"(p{}_\1)", position));
  return text;
}

std::string ir_unit(std::span<const Program> programs) {
  return as_module(programs_text(false, programs));
}

std::string ir_module(std::span<const Program> programs) {
  std::string kernel = fmt::format(
      "\ndefine void @k({}) {{\n  %thread = call i32 @llvm.nvvm.read.ptx.sreg.tid.x()\n"
      "  %block = call i32 @llvm.nvvm.read.ptx.sreg.ctaid.x()\n  %start = mul i32 %block, {}\n"
      "  %out.all = getelementptr i8, i8* %out.first, i32 %start\n{}",
      replaced(for_each_pointer("i8* %{0}.all"), "%out.all", "%out.first"), 8 * output_words,
      for_each_pointer("  %{0}.at = mul i32 %thread, {2}\n"
                       "  %{0}.own = getelementptr i8, i8* %{0}.all, i32 %{0}.at\n"
                       "  %{0} = bitcast i8* %{0}.own to {1}*\n",
                       ""));
  for (std::size_t position = 0; position < programs.size(); ++position) {
    kernel += fmt::format(
        "  %is{0} = icmp eq i32 %block, {0}\n  br i1 %is{0}, label %call{0}, label %after{0}\n"
        "call{0}:\n  call void @p{0}_run({1})\n  ret void\nafter{0}:\n",
        position, for_each_pointer("{1}* %{0}"));
  }
  const std::string pointer = fmt::format("void ({})* @k", for_each_pointer("i8*"));
  return as_module(programs_text(false, programs) + kernel + "  ret void\n}\n") +
         fmt::format(
             "!nvvm.annotations = !{{!1}}\n!1 = !{{{0}, !\"kernel\", i32 1}}\n"
             "@llvm.used = appending global [1 x i8*] [i8* bitcast ({0} to i8*)], section "
             "\"llvm.metadata\"\n",
             pointer);
}

std::string ptx_module(std::span<const Program> programs) {
  std::string kernel = fmt::format(
      "\n.visible .entry k({}) {{\n  .reg .b32 %thread, %block;\n  .reg .pred %is_it;\n"
      "  mov.u32 %thread, %tid.x;\n  mov.u32 %block, %ctaid.x;\n{}  mad.wide.u32 %out, %block, {}, "
      "%out;\n",
      for_each_pointer(".param .u64 {0}_parameter"),
      for_each_pointer("  .reg .b64 %{0};\n  ld.param.u64 %{0}, [{0}_parameter];\n"
                       "  mad.wide.u32 %{0}, %thread, {2}, %{0};\n",
                       ""),
      8 * output_words);
  for (std::size_t position = 0; position < programs.size(); ++position) {
    kernel += fmt::format("  setp.eq.u32 %is_it, %block, {0};\n  @%is_it call p{0}_run, ({1});\n",
                          position, for_each_pointer("%{0}"));
  }
  // Every driver that kerndiff knows takes this version, and any later arch this target.
  return ".version 7.0\n.target sm_75\n.address_size 64\n\n.extern .shared .align 16 .b8 "
         "pool[];\n" +
         programs_text(true, programs) + kernel + "  ret;\n}\n";
}

}  // namespace kerndiff
