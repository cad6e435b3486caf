#include "harness/case/preprocessor_options.hpp"

#include <algorithm>
#include <utility>

#include "harness/support/text.hpp"

namespace kerndiff {

std::vector<PreprocessorOption> take_preprocessor_options(std::vector<std::string>& options) {
  using enum PreprocessorOption::Kind;
  struct Spelling {
    std::string_view flag;
    PreprocessorOption::Kind kind;
  };
  constexpr auto spellings = std::to_array<Spelling>(
      {{"--define-macro", define}, {"-D", define}, {"--undefine-macro", undefine}, {"-U", undefine},
       {"--include-path", include_folder}, {"-I", include_folder}, {"--system-include", system_folder},
       {"-isystem", system_folder}, {"--pre-include", first_header}, {"-include", first_header}});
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

}  // namespace kerndiff
