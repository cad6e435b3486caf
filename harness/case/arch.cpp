#include "harness/case/arch.hpp"

#include <re2/re2.h>

#include <string>

namespace kerndiff {

std::optional<int> arch_number(std::string_view arch) {
  static const RE2 pattern("sm_([1-9][0-9]{1,2})[af]?");
  int number = 0;
  return RE2::FullMatch(std::string(arch), pattern, &number) ? std::optional(number) : std::nullopt;
}

std::string read_arch(const JsonField& field) {
  if (!arch_number(field.text())) {
    field.fail("'" + field.text() + "' is not an arch such as sm_80 or sm_90a");
  }
  return field.text();
}

bool sets_arch(const std::string& option) {
  static const RE2 pattern("(-arch|--gpu-architecture)([= ].*)?");
  return RE2::FullMatch(option, pattern);
}

}  // namespace kerndiff
