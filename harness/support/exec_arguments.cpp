#include "harness/support/exec_arguments.hpp"

#include <unistd.h>

#include <algorithm>
#include <string_view>

namespace kerndiff {

std::vector<std::string> full_environment(const std::vector<std::string>& settings) {
  std::vector<std::string> all = settings;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view inherited = *entry;
    const std::string_view key = inherited.substr(0, inherited.find('=') + 1);
    if (std::ranges::none_of(settings, [&](const auto& set) { return set.starts_with(key); })) {
      all.emplace_back(inherited);
    }
  }
  return all;
}

std::vector<char*> null_terminated(const std::vector<std::string>& words) {
  std::vector<char*> pointers(words.size() + 1);
  std::ranges::transform(words, pointers.begin(),
                         [](const std::string& word) { return const_cast<char*>(word.c_str()); });
  return pointers;
}

}  // namespace kerndiff
