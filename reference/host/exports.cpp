#include "reference/host/exports.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <array>

#include "harness/model/symbol_names.hpp"
#include "reference/host/tokens.hpp"

namespace kerndiff {
namespace {

std::string word_pattern(const std::string& word) {
  return R"(\b)" + RE2::QuoteMeta(word) + R"(\b)";
}

bool has_match(const std::string& text, const std::string& pattern) {
  return RE2::PartialMatch(text, RE2(pattern, RE2::Latin1));
}

bool defines(const std::string& text, const std::string& name) {
  const RE2 variable(R"(([^;{}]*__(?:device|constant|managed)__[^;{}(]*))" + word_pattern(name),
                     RE2::Latin1);
  re2::StringPiece rest(text);
  for (std::string specifiers; RE2::FindAndConsume(&rest, variable, &specifiers);) {
    if (specifiers.find("extern") == std::string::npos) {
      return true;
    }
  }
  return has_match(text, "__global__[^;{]*" + word_pattern(name) + R"([^;{]*\{)");
}

std::size_t likeliest_source(std::span<const Source> sources,
                             std::span<const std::string> preprocessed, const std::string& symbol) {
  if (sources.size() == 1) {
    return 0;
  }
  std::string name = spoken_name(symbol);
  name.resize(std::min(name.size(), name.find('<')));
  name.erase(0, name.rfind(':') + 1);
  const std::string signature = spoken_signature(symbol);
  std::vector<std::array<bool, 3>> signs;
  for (std::size_t index = 0; index < sources.size(); ++index) {
    // Of the files that have a template, perhaps only one knows its arguments.
    const bool knows_all = std::ranges::all_of(tokenize(signature), [&](const Token& token) {
      return !is_identifier(token) || has_match(preprocessed[index], word_pattern(token.text));
    });
    signs.push_back({defines(preprocessed[index], name), knows_all,
                     has_match(sources[index].text, word_pattern(name))});
  }
  return std::ranges::max_element(signs) - signs.begin();
}

}  // namespace

std::vector<Exports> exports_by_source(std::span<const Source> sources,
                                       std::span<const std::string> preprocessed,
                                       const Symbols& symbols) {
  std::vector<Exports> exports(sources.size());
  for (const std::string& symbol : symbols.kernels) {
    exports[likeliest_source(sources, preprocessed, symbol)].kernels.insert(symbol);
  }
  for (const auto& [name, symbol] : symbols.variables) {
    exports[likeliest_source(sources, preprocessed, symbol)].variables.insert(symbol);
  }
  return exports;
}

std::string names_in(const Symbols& symbols) {
  std::string names;
  for (const std::string& symbol : symbols.kernels) {
    names += spoken_signature(symbol) + '\n';
  }
  for (const auto& [name, symbol] : symbols.variables) {
    names += spoken_signature(symbol) + '\n';
  }
  return names;
}

}  // namespace kerndiff
