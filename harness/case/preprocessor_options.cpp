#include "harness/case/preprocessor_options.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <utility>

#include "harness/support/names.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {

namespace {

using Words = std::vector<std::string>;

Words items_in(std::string_view list) {
  Words items(1);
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

std::vector<PreprocessorOption> take_plainly(Words& options) {
  using enum PreprocessorOption::Kind;
  struct Spelling {
    std::string_view flag;
    PreprocessorOption::Kind kind;
  };
  constexpr auto spellings = std::to_array<Spelling>({{"--define-macro", define},
                                                      {"-D", define},
                                                      {"--undefine-macro", undefine},
                                                      {"-U", undefine},
                                                      {"--include-path", include_folder},
                                                      {"-I", include_folder},
                                                      {"--system-include", system_folder},
                                                      {"-isystem", system_folder},
                                                      {"--pre-include", first_header},
                                                      {"-include", first_header}});
  const std::vector<std::string> words = std::exchange(options, {});
  std::vector<PreprocessorOption> taken;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const std::string_view word = trim(words[index]);
    const auto* spelling = std::ranges::find_if(
        spellings, [&](const Spelling& known) { return word.starts_with(known.flag); });
    if (spelling == spellings.end()) {
      options.push_back(words[index]);
      continue;
    }
    std::string_view value = word.substr(spelling->flag.size());
    if (value.empty() && index + 1 < words.size()) {
      value = words[++index];
    } else if (value.starts_with('=')) {
      value.remove_prefix(1);
    }
    taken.push_back({spelling->kind, std::string(trim(value))});
  }
  return taken;
}

}  // namespace

std::vector<PreprocessorOption> take_preprocessor_options(Words& options, CudaCompiler compiler) {
  if (compiler == CudaCompiler::nvrtc) {
    return take_plainly(options);
  }
  static const RE2 for_host(R"re((?:-Xcompiler|--compiler-options)(?:[= ]"?(.*?)"?)?)re",
                            RE2::Latin1);
  const Words words = std::exchange(options, {});
  Words passed_on;
  for (std::size_t index = 0; index < words.size(); ++index) {
    if (std::string list; RE2::FullMatch(words[index], for_host, &list)) {
      list = list.empty() && index + 1 < words.size() ? words[++index] : list;
      std::ranges::replace(list, ' ', ',');
      std::ranges::move(items_in(list), std::back_inserter(passed_on));
    } else {
      options.push_back(words[index]);
    }
  }
  std::erase(passed_on, "");
  std::vector<PreprocessorOption> taken = take_plainly(passed_on);
  for (const PreprocessorOption& option : take_plainly(options)) {
    for (std::string& item : items_in(option.value)) {
      taken.push_back({option.kind, std::move(item)});
    }
  }
  for (const std::string& word : passed_on) {
    options.push_back("-Xcompiler=" + word);
  }
  return taken;
}

std::string spelled_for_nvcc(const PreprocessorOption& option) {
  std::string text(name_of(option.kind));
  text += text.size() > 2 ? "=" : "";
  bool is_quoted = false;
  for (const char character : option.value) {
    is_quoted = is_quoted != (character == '"');
    text += character == ',' && !is_quoted ? "\\" : "";
    text += character;
  }
  return text;
}

}  // namespace kerndiff
