#include "harness/ptx/digest.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <unordered_map>

#include "harness/ptx/lexer.hpp"
#include "harness/ptx/lines.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

bool has_made_up_name(std::string_view text) {
  constexpr auto marks = std::to_array<std::string_view>(
      {"_INTERNAL_", "_GLOBAL__N_", "__nv_static_", "$str", "__unnamed_", "__const_$"});
  return std::ranges::any_of(
      marks, [&](std::string_view mark) { return text.find(mark) != std::string_view::npos; });
}

/// Numbers them in the order of their first use.
std::string with_made_up_names_numbered(std::string_view text) {
  std::unordered_map<std::string_view, std::size_t> numbers;
  std::string renamed;
  for (const ptx::Token& token : ptx::Lexer(text)) {
    renamed += token.blanks;
    if (token.kind == ptx::Token::Kind::name && has_made_up_name(token.text)) {
      renamed +=
          fmt::format("$made_up_{}$", numbers.emplace(token.text, numbers.size()).first->second);
    } else {
      renamed += token.text;
    }
  }
  return renamed;
}

}  // namespace

std::string ptx_digest(std::string_view text) {
  const ptx::Lines module = has_made_up_name(text)
                                ? ptx::read_lines(with_made_up_names_numbered(text))
                                : ptx::read_lines(text);
  // The index of a name would count labels that nothing refers to.
  std::vector<std::uint64_t> numbers(module.names.size());
  std::uint64_t names_seen = 0;
  std::vector<std::uint64_t> words;
  for (const ptx::Line& line : module.lines) {
    words.push_back(line.shape);
    for (const ptx::NameUse use : line.uses) {
      std::uint64_t& number = numbers[use.name];
      number = number == 0 ? ++names_seen : number;
      words.push_back(number);
    }
  }
  return digest({reinterpret_cast<const char*>(words.data()), words.size() * sizeof(words[0])});
}

}  // namespace kerndiff
