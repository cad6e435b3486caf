#include "reference/host/zero_signs.hpp"

#include <re2/re2.h>

#include <algorithm>
#include <cmath>

namespace kerndiff {
namespace {

/// A -0, or the infinity that dividing by one gives.
bool may_come_of_negative_zero(const Buffer& values) {
  for (std::size_t index = 0; index < values.size(); ++index) {
    const double value = to_double(values.type, values[index]);
    if (std::isinf(value) || (value == 0 && std::signbit(value))) {
      return true;
    }
  }
  return false;
}

}  // namespace

bool may_show_sign_of_zero(const Case& test_case, std::span<const ExpectedBuffer> results) {
  static const RE2 reads_sign(R"(copysign|signbit|atan2|_as_u?(int|longlong|short)|double2hiint)",
                              RE2::Latin1);
  static const RE2 names_float(R"(float|double|\d\.\d*f)", RE2::Latin1);
  static const RE2 reinterprets(R"(memcpy|union|bit_cast|reinterpret_cast|[*&]\s*\))", RE2::Latin1);
  const auto has = [&](const RE2& pattern) {
    return std::ranges::any_of(test_case.program.sources, [&](const Source& source) {
      return RE2::PartialMatch(source.text, pattern);
    });
  };
  return std::ranges::any_of(results, [&](const ExpectedBuffer& result) {
    if (!result.is_output || is_float(result.values.type)) {
      return result.is_output && (may_come_of_negative_zero(result.values) || has(reads_sign));
    }
    // The bytes of structs, or floats that a header stores. A double has its sign in such a word.
    const Buffer as_floats{ScalarType::f32, result.values.bytes};
    return has(reads_sign) ||
           (has(names_float) && (has(reinterprets) || may_come_of_negative_zero(as_floats)));
  });
}

bool alike_but_for_zero_signs(const ExpectedBuffer& first, const ExpectedBuffer& second) {
  const ScalarType type = first.values.type;
  for (std::size_t index = 0; index < first.values.size(); ++index) {
    const double one = to_double(type, first.values[index]);
    const double other = to_double(type, second.values[index]);
    const bool same_float = one == other || (std::isnan(one) && std::isnan(other));
    if (is_float(type) ? !same_float : first.values[index] != second.values[index]) {
      return false;
    }
  }
  return true;
}

}  // namespace kerndiff
