#include "harness/capture/recorder/selection.hpp"

#include <fnmatch.h>

#include <algorithm>
#include <vector>

#include "harness/model/symbol_names.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::capture {
namespace {

/// "a::b<c::d>" gives itself, "b<c::d>", "a::b" and "b".
std::vector<std::string> short_forms(const std::string& name) {
  std::vector<std::size_t> starts{0};
  std::size_t arguments = name.size();
  int depth = 0;
  for (std::size_t index = 0; index < name.size(); ++index) {
    if (depth == 0 && name.compare(index, 2, "::") == 0) {
      starts.push_back(index + 2);
      arguments = name.size();
    } else if (depth == 0 && name[index] == '<') {
      arguments = index;
    }
    depth += static_cast<int>(name[index] == '<') - static_cast<int>(name[index] == '>');
  }
  std::vector<std::string> forms;
  for (const std::size_t start : starts) {
    forms.push_back(name.substr(start));
    forms.push_back(name.substr(start, arguments - start));
  }
  return forms;
}

std::vector<std::string> spellings_of(const std::string& symbol) {
  const std::string name = spoken_name(symbol);
  const std::string signature = spoken_signature(symbol);
  const std::size_t start = signature.find(name + "(");
  const std::string parameters =
      start == std::string::npos ? "" : signature.substr(start + name.size());
  std::vector<std::string> spellings{symbol, signature, source_name(symbol)};
  for (const std::string& form : short_forms(name)) {
    spellings.push_back(form);
    spellings.push_back(form + parameters);
  }
  return spellings;
}

}  // namespace

bool is_selected(const std::string& symbol, std::string_view globs) {
  const std::vector<std::string> spellings = spellings_of(symbol);
  return std::ranges::any_of(split(globs, '\n'), [&](std::string_view line) {
    const std::string glob(line);
    return std::ranges::any_of(spellings, [&](const std::string& spelling) {
      return fnmatch(glob.c_str(), spelling.c_str(), 0) == 0;
    });
  });
}

}  // namespace kerndiff::capture
