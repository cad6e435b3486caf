#include "harness/fuzz/batch.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/fuzz/grammar.hpp"
#include "harness/fuzz/low_module.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// No two of its bytes are alike, so a copy that goes astray shows.
constexpr Bits output_fill = 0x8172635445362718;

struct Input {
  std::string_view name;
  std::string_view element;
  ScalarType type;
  int count_per_thread;
  Generator::Kind kind;
};

constexpr auto inputs = std::to_array<Input>({
    {"bytes", "u8", ScalarType::u8, input_bytes_per_thread, Generator::Kind::bits},
    {"ints", "i32", ScalarType::i32, input_numbers_per_thread, Generator::Kind::edges},
    {"longs", "i64", ScalarType::i64, input_numbers_per_thread, Generator::Kind::edges},
    {"floats", "f32", ScalarType::f32, input_numbers_per_thread, Generator::Kind::edges},
    {"doubles", "f64", ScalarType::f64, input_numbers_per_thread, Generator::Kind::edges},
});

/// What a function takes so that it can use some names.
struct Parameters {
  std::string declared = "u64* out";
  std::string passed = "out";

  Parameters(const Names& names, bool has_totals) {
    const auto add = [&](std::string_view type, std::string_view name) {
      if (names.contains(name)) {
        declared += fmt::format(", {} {}", type, name);
        passed += fmt::format(", {}", name);
      }
    };
    for (const Input& input : inputs) {
      add(fmt::format("const {}*", input.element), input.name);
    }
    add("int", "zero");
    if (has_totals) {
      add("u64*", "totals");
    }
  }
};

/// Moves each pointer on to the thread's own slice.
std::string slicing(const Names& names, bool has_many) {
  std::string text = has_many ? fmt::format("out += {} * blockIdx.x;\n", output_words) : "";
  if (names.contains("totals")) {
    text += fmt::format("u64* totals = out + {};\n", output_words - total_words);
  }
  text += fmt::format("out += {} * threadIdx.x;\n", output_words_per_thread);
  for (const Input& input : inputs) {
    if (names.contains(input.name)) {
      text += fmt::format("{} += {} * threadIdx.x;\n", input.name, input.count_per_thread);
    }
  }
  return text;
}

std::string indented(std::string_view text) {
  std::string result;
  std::ptrdiff_t depth = 0;
  for (const std::string_view line : split(text, '\n')) {
    const bool stands_out =
        line.starts_with('}') || line.starts_with("case ") || line == "default:";
    if (!line.empty()) {
      result.append(line.starts_with('#') ? 0 : 2 * (depth - (stands_out ? 1 : 0)), ' ');
      result.append(line).push_back('\n');
    }
    depth += std::ranges::count(line, '{') - std::ranges::count(line, '}');
  }
  return result;
}

/// Lowered programs take every input, whatever they use.
Names names_in_all(Family family) {
  Names names;
  if (is_lowered(family)) {
    std::ranges::for_each(inputs, [&](const Input& input) { names.emplace(input.name); });
    names.emplace("pool");
  }
  return names;
}

/// A table or a function that a unit of IR defines.
std::string external_declaration(const Piece& piece) {
  return piece.parts.empty() ? "extern __constant__ u8 table[32];\n"
                             : piece.pattern.substr(0, piece.pattern.find(" {")) + ";\n";
}

/// The functions of a lowered program have the same symbols in every language. With `is_unit`,
/// those of the unit of IR are only declared.
std::string lowered_functions(const Program& program, std::size_t position, bool is_unit,
                              Names& names) {
  std::string text;
  for (const Definition& global : program.globals) {
    text += is_unit && global.is_in_ir ? external_declaration(global.piece)
                                       : text_of(global.piece) + '\n';
  }
  text += fmt::format("extern \"C\" __device__ __noinline__ void run({})",
                      Parameters(names_in_all(program.family), false).declared);
  if (is_unit && program.is_body_in_ir) {
    text += ";\n";
  } else {
    text += " {\n";
    for (const Definition& local : program.locals) {
      text += text_of(local.piece) + '\n';
    }
    text += text_of(program.body) + "}\n";
  }
  add_names(text, names);
  return with_own_names(text, position);
}

/// Adds what the source mentions to `names`.
std::string source_of(std::span<const Program> programs, bool is_unit, Names& names) {
  std::string functions;
  std::string calls;
  for (std::size_t position = 0; position < programs.size(); ++position) {
    const Program& program = programs[position];
    if (is_lowered(program.family)) {
      functions += lowered_functions(program, position, is_unit, names);
      calls += fmt::format("if (blockIdx.x == {0}) p{0}_run({1});\n", position,
                           Parameters(names_in_all(program.family), false).passed);
      continue;
    }
    Names own;
    std::string body = text_of(program.body);
    add_names(body, own);
    body.insert(0, needed_text(program.locals, own));
    const Parameters parameters(own, true);
    const std::string globals = needed_text(program.globals, own);
    names.merge(own);
    if (programs.size() == 1 && program.is_inlined) {
      functions = globals;
      calls = body;
      break;
    }
    // A call keeps the programs apart, so each is compiled much as it would be alone.
    functions +=
        fmt::format("namespace p{} {{\n{}__device__ __noinline__ void run({}) {{\n{}}}\n}}\n",
                    position, globals, parameters.declared, body);
    calls += fmt::format("if (blockIdx.x == {0}) p{0}::run({1});\n", position, parameters.passed);
  }
  const std::string kernel =
      fmt::format("extern \"C\" __global__ void k({}) {{\n{}{}}}\n",
                  Parameters(names, false).declared, slicing(names, programs.size() > 1), calls);
  add_names(kernel, names);
  return indented(needed_text(program_library(), names) + functions + kernel);
}

Case cuda_case_of(std::span<const Program> programs, std::uint64_t input_seed, const Path& manifest,
                  bool is_unit) {
  Names names = names_in_all(programs[0].family);
  Case made{
      .name = manifest.stem(),
      .manifest = manifest,
      .program = {{{Path(manifest).replace_extension(".cu"), source_of(programs, is_unit, names)}},
                  {"-std=c++17"}},
      .steps = {
          {Launch{{static_cast<std::uint32_t>(programs.size()), 1, 1}, {fuzz_threads, 1, 1}}}}};
  if (names.contains("f32") || names.contains("f64")) {
    made.program.options.emplace_back("--fmad=false");
  }
  if (names.contains("__int128")) {
    made.program.options.emplace_back("--device-int128");
  }
  if (names.contains("pool")) {
    made.steps[0].launch.shared_bytes =
        fuzz_threads * (shared_bytes_per_thread + exchanged_bytes_per_thread);
  }
  made.buffers.push_back({.name = "out",
                          .type = ScalarType::u64,
                          .count = programs.size() * output_words,
                          .input = Generator{Generator::Kind::fill, output_fill}});
  for (const Input& input : inputs) {
    if (names.contains(input.name)) {
      made.buffers.push_back(
          {.name = std::string(input.name),
           .type = input.type,
           .count = static_cast<std::size_t>(fuzz_threads) * input.count_per_thread,
           .input = Generator{.kind = input.kind, .seed = input_seed}});
    }
  }
  if (names.contains("zero")) {
    made.buffers.push_back({"zero", ScalarType::i32, true, 1, Buffer::filled(ScalarType::i32, 1)});
  }
  return made;
}

}  // namespace

Case reference_case_of(std::span<const Program> programs, std::uint64_t input_seed) {
  return cuda_case_of(programs, input_seed, "/generated.json", false);
}

Case case_of_programs(std::span<const Program> programs, std::uint64_t input_seed,
                      const Path& manifest) {
  const Family family = programs[0].family;
  Case made = cuda_case_of(programs, input_seed, manifest, family == Family::linked);
  const auto beside = [&](const char* extension) {
    return Path(manifest).replace_extension(extension);
  };
  if (family == Family::nvcc) {
    made.program.compiler = CudaCompiler::nvcc;
    std::erase(made.program.options, "--device-int128");
  } else if (family == Family::ir) {
    made.program = {{{beside(".ll"), ir_module(programs), Language::nvvm_ir}}, {"-fma=0"}};
  } else if (family == Family::linked) {
    made.program.sources.push_back({beside(".ll"), ir_unit(programs), Language::nvvm_ir});
  } else if (family == Family::ptx) {
    made.program = {{{beside(".ptx"), ptx_module(programs), Language::ptx}}};
  }
  return made;
}

}  // namespace kerndiff
