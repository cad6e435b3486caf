#include "harness/execute/option_set.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>
#include <iterator>

#include "harness/case/arch.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {

std::string problem_with(const OptionSet& set) {
  static const RE2 name(R"(\w[\w.+-]{0,63})");
  if (!RE2::FullMatch(set.name, name)) {
    return fmt::format("'{}' is no name for an option set: use up to 64 letters, digits and _.+-",
                       shortened(set.name, 80));
  }
  if ((set.name == default_option_set) != set.options.empty()) {
    return set.options.empty() ? fmt::format("the option set '{}' has no options", set.name)
                               : "the option set 'default' adds no options; give it another name";
  }
  const auto bad = std::ranges::find_if(set.options, sets_arch);
  return bad == set.options.end() ? "" : fmt::format("{}: kerndiff sets the arch itself", *bad);
}

std::vector<std::string> added_options(const Case& test_case, const OptionSet& set) {
  std::vector<std::string> added = set.options;
  std::erase_if(added, [&](const std::string& option) {
    return std::ranges::count(test_case.program.options, option) > 0;
  });
  return added;
}

Case with_options(Case test_case, const OptionSet& set) {
  std::ranges::move(added_options(test_case, set), std::back_inserter(test_case.program.options));
  return test_case;
}

std::string hash_with(const Case& test_case, const OptionSet& set) {
  return set.options.empty() ? test_case.hash
                             : digest(test_case.hash + '\n' + join(set.options, "\n"));
}

}  // namespace kerndiff
