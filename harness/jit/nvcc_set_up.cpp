// What nvcc needs before it can compile a case, and whether it works on this machine.

#include <fmt/core.h>
#include <re2/re2.h>

#include "harness/case/headers.hpp"
#include "harness/case/preprocessor_options.hpp"
#include "harness/jit/diagnostics.hpp"
#include "harness/jit/nvcc.hpp"
#include "harness/support/process.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr int newest_gcc = 20;
constexpr int oldest_gcc = 7;

std::vector<std::string> host_compilers() {
  if (const std::optional<std::string> chosen = environment("CUDAHOSTCXX")) {
    return {*chosen};
  }
  std::vector<std::string> names{"g++"};
  for (int version = newest_gcc; version >= oldest_gcc; --version) {
    if (const std::string name = fmt::format("g++-{}", version); find_program(name)) {
      names.push_back(name);
    }
  }
  return names;
}

}  // namespace

NvccFacts check_nvcc(const Toolkit& toolkit, int arch) {
  const std::string release = toolkit.version.text();
  if (toolkit.nvcc.empty()) {
    return {{"nvcc", Health::absent, "the toolkit lacks nvcc",
             fmt::format("`kerndiff toolkits install {} --nvcc` adds it where a package has it",
                         release)}};
  }
  const Case probe{
      .program = {{{"/probe.cu", "__global__ void probe(float* x) { *x = sinf(*x); }"}}}};
  const Target target{fmt::format("sm_{}", arch)};
  std::string complaint;
  for (const std::string& host : host_compilers()) {
    const Order order{toolkit, probe, target, Build::own, host};
    const NvccRun run = run_nvcc(order, probe.source(), Form::ptx, {}, {.seconds = 120});
    const Version minor{{toolkit.version.parts.at(0), toolkit.version.parts.at(1)}};
    if (run.ending.succeeded()) {
      if (run.reply.output.find(", V" + minor.text() + '.') == std::string::npos) {
        return {{"nvcc", Health::foreign, toolkit.nvcc.string() + " is from another release"}};
      }
      const Path cicc = toolkit.nvcc.parent_path().parent_path() / "nvvm/bin/cicc";
      Checkup found{
          "nvcc", Health::usable, toolkit.nvcc, "", {std::filesystem::canonical(toolkit.nvcc)}};
      if (std::filesystem::exists(cicc)) {
        found.loaded_files.push_back(std::filesystem::canonical(cicc));
      }
      return {found, host};
    }
    if (complaint.empty()) {
      const std::vector<Diagnostic> said = read_log(run.log, Stage::compile, Tool::nvvm, true);
      complaint = fmt::format(
          "nvcc {} cannot work with the host's {}: {}", release, host,
          said.empty() ? "it " + describe(run.ending) : shortened(said[0].message, 110));
    }
  }
  return {
      {"nvcc", Health::absent, complaint,
       "install an older g++, such as g++-12, or name a compiler that it takes in CUDAHOSTCXX"}};
}

NvccNeeds nvcc_needs_of(std::span<const Case> cases) {
  static const RE2 include(R"re(#[ \t]*include[ \t]*["<]([^">\n]+))re", RE2::Latin1);
  NvccNeeds needs;
  const auto add_includes_in = [&](re2::StringPiece text) {
    for (std::string header; RE2::FindAndConsume(&text, include, &header);) {
      if (const std::optional<std::string> package = package_with_header(header)) {
        needs.header_packages.insert(*package);
      }
    }
  };
  for (const Case& test_case : cases) {
    const ProgramSpec& program = test_case.program;
    if (!program.uses_nvcc()) {
      continue;
    }
    needs.nvcc = true;
    std::vector<Path> folders = program.include_folders;
    Options options = program.options;
    for (const PreprocessorOption& option :
         take_preprocessor_options(options, CudaCompiler::nvcc)) {
      if (option.names_folder()) {
        folders.push_back(test_case.source().path.parent_path() / option.value);
      }
    }
    for (const Source& source : program.sources) {
      add_includes_in(source.text);
      for (const Header& header : headers_of(source.text, source.path.parent_path(), folders)) {
        add_includes_in(header.text);
      }
    }
  }
  return needs;
}

}  // namespace kerndiff
