#include "reference/host/unit.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "harness/case/arch.hpp"
#include "harness/case/preprocessor_options.hpp"
#include "harness/support/names.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// The host has no C++03, since the shim needs C++11.
std::string standard_flag(std::span<const std::string> options) {
  static const RE2 flag(R"((?:^|[ =])--?std[= ]*((?:c|gnu)\+\+\w+))");
  const std::string line = join(options, " ");
  re2::StringPiece rest(line);
  std::string standard = "c++17";
  while (RE2::FindAndConsume(&rest, flag, &standard)) {
  }
  return "-std=" + (standard == "c++03" ? "c++11" : standard);
}

/// What nvcc has that NVRTC does not, some of it only with an option.
std::string nvcc_preamble(std::span<const std::string> options, int arch) {
  static const RE2 relocatable(
      R"((^| )(-dc|--device-c|(-rdc|--relocatable-device-code)[= ]true)\b)");
  static const RE2 relaxed("-expt-relaxed-constexpr");
  static const RE2 lambdas("-extended-lambda");
  const std::string line = join(options, " ");
  std::string text =
      fmt::format("#include <nvcc/prelude.hpp>\n#define __CUDA_ARCH_LIST__ {}\n", arch);
  for (const auto& [option, macro] : {std::pair(&relocatable, "__CUDACC_RDC__"),
                                      std::pair(&relaxed, "__CUDACC_RELAXED_CONSTEXPR__"),
                                      std::pair(&lambdas, "__CUDACC_EXTENDED_LAMBDA__")}) {
    text += RE2::PartialMatch(line, *option) ? fmt::format("#define {} 1\n", macro) : "";
  }
  static const RE2 hidden_options("(^| )(--options-file|-optf)");
  if (RE2::PartialMatch(line, hidden_options)) {
    text += "#error the options are in a file; put them in the manifest\n";
  }
  return text;
}

std::string definition(std::string_view macro) {
  const std::size_t equals = macro.find('=');
  const std::string_view value = equals == std::string_view::npos ? "1" : macro.substr(equals + 1);
  return fmt::format("#define {} {}\n", macro.substr(0, equals), value);
}

/// A header's name has no escapes, so one with a quote in it takes the other delimiters.
std::string inclusion(const std::string& name) {
  return name.find('"') == std::string::npos ? fmt::format("#include \"{}\"\n", name)
                                             : fmt::format("#include <{}>\n", name);
}

std::string string_literal(std::string_view text) {
  std::string literal = "\"";
  for (const char character : printable(text)) {
    if (character == '"' || character == '\\') {
      literal += '\\';
    }
    literal += character;
  }
  return literal + '"';
}

std::string_view without_byte_order_mark(std::string_view source) {
  constexpr std::string_view mark = "\xef\xbb\xbf";
  return source.starts_with(mark) ? source.substr(mark.size()) : source;
}

}  // namespace

HeaderOptions take_header_options(ProgramSpec& program) {
  HeaderOptions taken;
  std::vector<std::string> rest = program.options;
  const std::vector<PreprocessorOption> all = take_preprocessor_options(rest, program.compiler);
  for (const PreprocessorOption& option : all) {
    if (option.names_folder()) {
      taken.folders.push_back(option.value);
    } else if (option.kind == PreprocessorOption::Kind::first_header) {
      taken.first_headers.push_back(option.value);
    } else {
      rest.push_back(program.uses_nvcc() ? spelled_for_nvcc(option)
                                         : std::string(name_of(option.kind)) + option.value);
    }
  }
  // The others keep their order and their spelling if nothing has to go.
  if (!taken.folders.empty() || !taken.first_headers.empty()) {
    program.options = std::move(rest);
  }
  return taken;
}

Unit make_unit(const Case& test_case, const Source& source, std::string_view arch,
               const Path& shim_folder) {
  const Path folder = test_case.source().path.parent_path();
  const ProgramSpec& program = test_case.program;
  Unit unit{.standard = standard_flag(program.options),
            .search_flags = {"-iquote", source.path.parent_path(), "-I", shim_folder},
            .is_for_nvcc = program.uses_nvcc()};
  const auto search = [&](const Path& headers) {
    unit.search_flags.insert(unit.search_flags.end(), {"-I", headers});
  };
  if (unit.is_for_nvcc) {
    search(shim_folder / "nvcc");
  }
  std::string macros;
  std::string removals;
  std::string pre_includes;
  std::vector<std::string> options = program.options;
  for (const auto& [kind, value] : take_preprocessor_options(options, program.compiler)) {
    switch (kind) {
      case PreprocessorOption::Kind::define:
        macros += definition(value);
        break;
      case PreprocessorOption::Kind::undefine:
        removals += fmt::format("#undef {}\n", value);
        break;
      case PreprocessorOption::Kind::include_folder:
      case PreprocessorOption::Kind::system_folder:
        search(folder / value);
        break;
      case PreprocessorOption::Kind::first_header:
        pre_includes += inclusion(value);
        break;
    }
  }
  std::ranges::for_each(program.include_folders, search);
  unit.search_flags.insert(unit.search_flags.end(), {"-I", source.path.parent_path()});

  const int arch_macro = 10 * arch_number(arch).value();
  const std::string preamble =
      unit.is_for_nvcc ? nvcc_preamble(program.options, arch_macro)
                       : "#include <prelude.hpp>\n#define __CUDACC__ 1\n#define __CUDACC_RTC__ 1\n";
  // The case's macros follow the shim, so that a -DT=float cannot reach into it.
  unit.text =
      fmt::format(R"(#line 1 {marker}
static_assert(true, __VERSION__);
{preamble}#define __CUDA_ARCH__ {arch}
{macros}{removals}#include <assert.hpp>
{pre_includes}#line 1 {name}
{source}
)",
                  fmt::arg("marker", unit_marker), fmt::arg("preamble", preamble),
                  fmt::arg("arch", arch_macro), fmt::arg("macros", macros),
                  fmt::arg("removals", removals), fmt::arg("pre_includes", pre_includes),
                  fmt::arg("name", string_literal(source.path.lexically_relative(folder).string())),
                  fmt::arg("source", without_byte_order_mark(source.text)));
  return unit;
}

}  // namespace kerndiff
