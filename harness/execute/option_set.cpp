#include "harness/execute/option_set.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "harness/case/arch.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {

std::string fault_in(const OptionSet& set) {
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

std::vector<Case> with_option_sets(std::vector<Case> cases, std::span<const OptionSet> sets) {
  if (sets.empty()) {
    return cases;
  }
  std::vector<Case> all;
  for (const Case& plain : cases) {
    for (const OptionSet& set : sets) {
      Case& test_case = all.emplace_back(plain);
      test_case.option_set = set.name;
      // NVRTC refuses some options that stand twice.
      std::ranges::copy_if(
          set.options, std::back_inserter(test_case.program.options),
          [&](const auto& one) { return !std::ranges::count(plain.program.options, one); });
      test_case.option_set_size = test_case.program.options.size() - plain.program.options.size();
      if (!set.options.empty()) {
        test_case.hash = digest(plain.hash + '\n' + join(set.options, "\n"));
      }
    }
  }
  return all;
}

Case without_option_set(Case test_case) {
  const std::size_t count = test_case.program.options.size();
  test_case.program.options.resize(count - std::min(count, test_case.option_set_size));
  test_case.option_set_size = 0;
  test_case.option_set = default_option_set;
  return test_case;
}

}  // namespace kerndiff
