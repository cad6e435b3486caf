#include "harness/jit/nvcc.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <cmath>
#include <csignal>

#include "harness/case/preprocessor_options.hpp"
#include "harness/ptx/items.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::string_view instance_variable = "kerndiff_instance_";

std::string escaped(std::string_view text, std::string_view special) {
  std::string result;
  for (const char character : text) {
    result += special.find(character) == std::string_view::npos ? "" : "\\";
    result += character;
  }
  return result;
}

/// NVRTC's name for the same lines tells a bad name expression from a bad source.
std::string unit_text(const std::string& name, const std::string& text,
                      std::span<const std::string> name_expressions) {
  std::string unit = fmt::format("#line 1 \"{}\"\n{}\n\n#line 1 \"__nv_name_map\"\n",
                                 escaped(printable(name), "\"\\"), text);
  for (std::size_t index = 0; index < name_expressions.size(); ++index) {
    unit += fmt::format("extern \"C\" {{ __device__ void* {}{} = (void*)&{}; }}\n",
                        instance_variable, index, name_expressions[index]);
  }
  return unit;
}

/// nvcc hands its options to a shell, and splits them at commas. So macros and paths go in a file
/// that only the host's preprocessor reads.
std::string preprocessor_file(const Order& order, const Source& source,
                              std::span<const PreprocessorOption> own, const Path& scratch) {
  Options words{"-MMD",
                "-MF",
                scratch / "headers",
                fmt::format("-DKERNDIFF_SOURCE=\"{}\"", (scratch / "source").string()),
                "-iquote",
                order.short_name(source.path.parent_path())};
  for (const PreprocessorOption& option : own) {
    words.insert(words.end(), {std::string(name_of(option.kind)), option.value});
  }
  for (const Path& folder : order.test_case.program.include_folders) {
    words.insert(words.end(), {"-I", order.short_name(folder)});
  }
  words.insert(words.end(), {"-I", order.short_name(source.path.parent_path())});
  if (const Toolkit& toolkit = order.toolkit; toolkit.is_nvcc_apart) {
    for (const auto* folders : {&toolkit.include_folders, &toolkit.library_include_folders}) {
      for (const Path& folder : *folders) {
        words.insert(words.end(), {"-I", folder});
      }
    }
  }
  std::string text;
  for (const std::string& word : words) {
    text += escaped(word, " \t\n\r\v\f'\"\\") + '\n';
  }
  return text;
}

Options output_options(const Order& order, Options options, Form output) {
  const std::string number = order.target.arch.substr(3);
  if (output == Form::lto_ir) {
    options.insert(options.end(),
                   {"-fatbin", fmt::format("-gencode=arch=compute_{0},code=lto_{0}", number)});
  } else {
    options.insert(options.end(),
                   {output == Form::ptx ? "-ptx" : "-cubin",
                    (output == Form::ptx ? "-arch=compute_" : "-arch=sm_") + number});
  }
  if (output == Form::cubin) {
    options.emplace_back("-Xptxas=-v");  // It then says what each kernel needs.
  }
  return options;
}

Command nvcc_command(const Order& order, const Options& options, const Path& scratch) {
  const Toolkit& toolkit = order.toolkit;
  Command command{
      {toolkit.nvcc, "-ccbin", order.host_compiler, "--keep", "--keep-dir", scratch, "-o",
       scratch / "output", "-Xcompiler", "@" + (scratch / "options").string(),
       installed_path("share/kerndiff/nvcc_unit.cu")},
      {"LC_ALL=C", "NVCC_PREPEND_FLAGS=", "NVCC_APPEND_FLAGS=", "TMPDIR=" + scratch.string()},
      order.folder()};
  command.has_fixed_addresses = true;
  command.arguments.insert(command.arguments.end(), options.begin(), options.end());
  if (toolkit.is_nvcc_apart) {
    const Path programs = toolkit.nvcc.parent_path();
    const Path nvvm = programs.parent_path() / "nvvm";
    command.arguments.insert(command.arguments.end(),
                             {"--dont-use-profile", "--libdevice-directory", nvvm / "libdevice"});
    command.environment.insert(
        command.environment.end(),
        {"CICC_PATH=" + (nvvm / "bin").string(),
         fmt::format("PATH={}:{}:{}", programs.string(), (nvvm / "bin").string(),
                     environment("PATH").value_or(""))});
  }
  return command;
}

/// nvcc ends with a shell's status for a program that died of a signal.
Ending with_crashes_inside(Ending ending) {
  constexpr int signalled = 128;
  if (ending.kind == Ending::Kind::exited && ending.code > signalled &&
      ending.code < signalled + NSIG) {
    return {Ending::Kind::signalled, ending.code - signalled};
  }
  return ending;
}

/// The files that a Make rule depends on, but for those in the scratch folder and nvcc's own input.
std::vector<std::string> prerequisites_in(const Path& rule, const Path& scratch) {
  static const RE2 word(R"(((?:\\[^\n]|[^\s\\])+))", RE2::Latin1);
  static const RE2 escape(R"(\\([ #])|\$(\$))", RE2::Latin1);
  const std::string text = read_file(rule);
  re2::StringPiece rest(text);
  std::vector<std::string> files;
  for (std::string file; RE2::FindAndConsume(&rest, word, &file);) {
    RE2::GlobalReplace(&file, escape, R"(\1\2)");
    if (!file.ends_with(':') && !file.starts_with(scratch.native()) &&
        !file.ends_with("/nvcc_unit.cu")) {
      files.push_back(file);
    }
  }
  return files;
}

}  // namespace

void refuse_shell_text(const Case& test_case) {
  static const RE2 plain(R"([\w=+,.:/ -]*)");
  Options options = test_case.program.options;
  take_preprocessor_options(options, CudaCompiler::nvcc);
  for (const std::string& option : options) {
    if (!RE2::FullMatch(option, plain)) {
      throw Error("{}: options: nvcc would hand '{}' to a shell", test_case.selector, option);
    }
  }
}

NvccRun run_nvcc(const Order& order, const Source& source, Form output,
                 std::span<const std::string> name_expressions, const Limits& limits) {
  const ScratchFolder scratch;
  const Path& folder = scratch.path();
  Options options = cuda_options(order, output);
  const std::vector<PreprocessorOption> own =
      take_preprocessor_options(options, CudaCompiler::nvcc);
  write_file(folder / "options", preprocessor_file(order, source, own, folder));
  write_file(folder / "source",
             unit_text(order.short_name(source.path), source.text, name_expressions));
  Command command = nvcc_command(order, output_options(order, std::move(options), output), folder);
  if (!std::filesystem::is_directory(command.folder)) {
    command.folder = folder;  // The case is only in memory so far.
  }
  command.cpu_seconds = static_cast<unsigned>(std::ceil(std::min(2 * limits.seconds, 1e9)));

  const Outcome outcome = run_program(command, limits);
  NvccRun run{with_crashes_inside(outcome.ending),
              replaced(outcome.err + outcome.out, (folder / "").string(), "")};
  run.reply.usage = outcome.usage;
  if (run.ending.succeeded()) {
    run.reply.output = read_file(folder / (output == Form::lto_ir ? "nvcc_unit.ltoir" : "output"));
    run.reply.ptx = output == Form::cubin ? read_file(folder / "nvcc_unit.ptx") : "";
  }
  if (std::filesystem::exists(folder / "headers")) {
    run.reply.opened_files = prerequisites_in(folder / "headers", folder);
  }
  return run;
}

std::map<std::string, std::string> instantiations_in(
    std::string_view ptx, std::span<const std::string> name_expressions) {
  std::map<std::string, std::string> symbols;
  for (const ptx::Item& item :
       name_expressions.empty() ? std::vector<ptx::Item>{} : ptx::items_of(ptx)) {
    for (std::size_t index = 0;
         index < name_expressions.size() && item.name.starts_with(instance_variable); ++index) {
      if (item.name == fmt::format("{}{}", instance_variable, index)) {
        const std::string_view value = item.text.substr(item.text.find('=') + 1);
        symbols[name_expressions[index]] = trim(value.substr(0, value.find(';')));
      }
    }
  }
  return symbols;
}

}  // namespace kerndiff
