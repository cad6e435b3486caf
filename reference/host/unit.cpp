#include "reference/host/unit.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "harness/case/arch.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

enum class Setting { define, undefine, include_path, standard, pre_include, options_file };

struct Spelling {
  std::string_view flag;
  Setting setting;
};

constexpr auto spellings = std::to_array<Spelling>({
    {"--define-macro", Setting::define},
    {"-D", Setting::define},
    {"--undefine-macro", Setting::undefine},
    {"-U", Setting::undefine},
    {"--include-path", Setting::include_path},
    {"-I", Setting::include_path},
    {"--system-include", Setting::include_path},
    {"-isystem", Setting::include_path},
    {"--std", Setting::standard},
    {"-std", Setting::standard},
    {"--pre-include", Setting::pre_include},
    {"-include", Setting::pre_include},
    {"--options-file", Setting::options_file},
    {"-optf", Setting::options_file},
});

struct Option {
  Setting setting;
  std::string value;
  /// The positions of its first and last words.
  std::size_t first;
  std::size_t last;
};

/// The options that mean something to the host. A value follows its flag directly, after a space
/// or an equals sign, or as the next option.
std::vector<Option> parse_options(std::span<const std::string> words) {
  std::vector<Option> options;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::string_view word = trim(words[index]);
    const auto* spelling = std::ranges::find_if(
        spellings, [&](const Spelling& known) { return word.starts_with(known.flag); });
    if (spelling == spellings.end()) {
      continue;
    }
    const std::size_t first = index;
    std::string_view value = word.substr(spelling->flag.size());
    if (value.empty() && index + 1 < words.size()) {
      value = words[++index];
    } else if (value.starts_with('=')) {
      value.remove_prefix(1);
    }
    options.push_back({spelling->setting, std::string(trim(value)), first, index});
  }
  return options;
}

/// nvcc cuts a value at each comma that is neither in quotes nor after a backslash.
std::vector<std::string> items_of(std::string_view list) {
  std::vector<std::string> items(1);
  bool is_quoted = false;
  for (const char character : list) {
    is_quoted = is_quoted != (character == '"');
    if (character != ',' || is_quoted) {
      items.back() += character;
    } else if (items.back().ends_with('\\')) {
      items.back().back() = ',';
    } else {
      items.emplace_back();
    }
  }
  return items;
}

/// nvcc preprocesses device code with the host's compiler, so the options for that count too.
std::vector<Option> parse_nvcc_options(std::span<const std::string> options) {
  static const RE2 for_host(R"re((?:-Xcompiler|--compiler-options)[= ]"?(.*?)"?)re", RE2::Latin1);
  std::vector<std::string> words;
  for (std::size_t index = 0; index < options.size(); ++index) {
    std::string word = options[index];
    if ((word == "-Xcompiler" || word == "--compiler-options") && index + 1 < options.size()) {
      word += "=" + options[++index];
    }
    if (std::string list; RE2::FullMatch(word, for_host, &list)) {
      std::ranges::replace(list, ' ', ',');
      std::ranges::move(items_of(list), std::back_inserter(words));
    } else {
      words.push_back(std::move(word));
    }
  }
  std::vector<Option> parsed;
  for (const Option& option : parse_options(words)) {
    for (std::string& item : items_of(option.value)) {
      parsed.push_back({option.setting, std::move(item), option.first, option.last});
    }
  }
  return parsed;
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

HeaderOptions take_header_options(std::vector<std::string>& options) {
  HeaderOptions taken;
  for (const auto& [setting, value, first, last] : parse_options(options)) {
    if (setting == Setting::include_path || setting == Setting::pre_include) {
      (setting == Setting::include_path ? taken.folders : taken.first_headers).push_back(value);
      options[first].clear();
      options[last].clear();
    }
  }
  std::erase(options, "");
  return taken;
}

Unit make_unit(const Case& test_case, const Source& source, std::string_view arch,
               const Path& shim_folder) {
  const Path folder = test_case.source().path.parent_path();
  const ProgramSpec& program = test_case.program;
  Unit unit{.standard = "-std=c++17",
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
  for (const auto& [setting, value, first, last] :
       unit.is_for_nvcc ? parse_nvcc_options(program.options) : parse_options(program.options)) {
    switch (setting) {
      case Setting::define:
        macros += definition(value);
        break;
      case Setting::undefine:
        removals += fmt::format("#undef {}\n", value);
        break;
      case Setting::include_path:
        search(folder / value);
        break;
      case Setting::standard:
        unit.standard = "-std=" + (value == "c++03" ? "c++11" : value);
        break;
      case Setting::pre_include:
        pre_includes += inclusion(value);
        break;
      case Setting::options_file:
        macros += "#error the options are in a file; put them in the manifest\n";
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
