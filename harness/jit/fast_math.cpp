#include "harness/jit/fast_math.hpp"

#include <re2/re2.h>

#include <algorithm>

#include "harness/support/text.hpp"

namespace kerndiff {

std::optional<bool> switch_in(std::span<const std::string> options, std::string_view names) {
  static const RE2 setting(R"(--?([\w-]+)[= ](?:(true|1)|false|0))");
  const std::vector<std::string_view> spellings = split(names, '|');
  std::optional<bool> value;
  for (const std::string& option : options) {
    std::string name;
    std::string on;
    if (RE2::FullMatch(option, setting, &name, &on) && std::ranges::count(spellings, name) > 0) {
      value = !on.empty();
    }
  }
  return value;
}

FastMath fast_math_in(std::span<const std::string> options) {
  const bool all = std::ranges::any_of(options, [](const std::string& option) {
    return option == "--use_fast_math" || option == "-use_fast_math";
  });
  return {.flushes_subnormals = switch_in(options, "ftz").value_or(all),
          .approximates_division = !switch_in(options, "prec-div").value_or(!all),
          .approximates_square_root = !switch_in(options, "prec-sqrt").value_or(!all),
          .uses_intrinsics = all};
}

bool is_fast_math_option(const std::string& option) {
  return fast_math_in({&option, 1}).any();
}

}  // namespace kerndiff
