#include "harness/case/arch.hpp"

#include <re2/re2.h>

#include <string>

namespace kerndiff {

std::optional<int> arch_number(std::string_view arch) {
  static const RE2 pattern("sm_([1-9][0-9]{1,2})[af]?");
  int number = 0;
  return RE2::FullMatch(std::string(arch), pattern, &number) ? std::optional(number) : std::nullopt;
}

}  // namespace kerndiff
