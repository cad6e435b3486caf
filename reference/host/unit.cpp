#include "reference/host/unit.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "harness/case/arch.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

enum class Setting { define, undefine, include_path, standard, pre_include };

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
    {"--std", Setting::standard},
    {"-std", Setting::standard},
    {"--pre-include", Setting::pre_include},
    {"-include", Setting::pre_include},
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
  Unit unit{.standard = "-std=c++17",
            .search_flags = {"-iquote", source.path.parent_path(), "-I", shim_folder}};
  std::string macros;
  std::string removals;
  std::string pre_includes;
  for (const auto& [setting, value, first, last] : parse_options(test_case.program.options)) {
    switch (setting) {
      case Setting::define:
        macros += definition(value);
        break;
      case Setting::undefine:
        removals += fmt::format("#undef {}\n", value);
        break;
      case Setting::include_path:
        unit.search_flags.insert(unit.search_flags.end(), {"-I", folder / value});
        break;
      case Setting::standard:
        unit.standard = "-std=" + (value == "c++03" ? "c++11" : value);
        break;
      case Setting::pre_include:
        pre_includes += inclusion(value);
        break;
    }
  }
  for (const Path& included : test_case.program.include_folders) {
    unit.search_flags.insert(unit.search_flags.end(), {"-I", included});
  }
  unit.search_flags.insert(unit.search_flags.end(), {"-I", source.path.parent_path()});

  // The case's macros follow the shim, so that a -DT=float cannot reach into it.
  unit.text =
      fmt::format(R"(#line 1 {marker}
static_assert(true, __VERSION__);
#include <prelude.hpp>
#define __CUDACC__ 1
#define __CUDACC_RTC__ 1
#define __CUDA_ARCH__ {arch}
{macros}{removals}#include <assert.hpp>
{pre_includes}#line 1 {name}
{source}
)",
                  fmt::arg("marker", unit_marker), fmt::arg("arch", 10 * arch_number(arch).value()),
                  fmt::arg("macros", macros), fmt::arg("removals", removals),
                  fmt::arg("pre_includes", pre_includes),
                  fmt::arg("name", string_literal(source.path.lexically_relative(folder).string())),
                  fmt::arg("source", without_byte_order_mark(source.text)));
  return unit;
}

}  // namespace kerndiff
