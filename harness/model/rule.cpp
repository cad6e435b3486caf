#include "harness/model/rule.hpp"

#include <fmt/core.h>

namespace kerndiff {
namespace {

std::string describe_bound(const Rule& rule) {
  const Tolerance& tolerance = rule.tolerance;
  if (rule.has_terms()) {
    return std::string(key_of(rule.terms)) +
           (tolerance.ulp == 0 ? "" : fmt::format(" of terms within {} ulp", tolerance.ulp));
  }
  if (tolerance.is_absolute_relative()) {
    return fmt::format("abs {} + rel {}", tolerance.absolute, tolerance.relative);
  }
  return tolerance.is_in_ulp() ? fmt::format("{} ulp", tolerance.ulp) : "equal bits";
}

/// Cuts an ElementRange or an IgnoredPart to a buffer's length.
template <class Part, class LengthFor>
void clip(std::vector<Part>& parts, LengthFor length_for) {
  std::erase_if(parts, [&](const Part& part) { return part.first >= length_for(part); });
  for (Part& part : parts) {
    part.last = std::min(part.last, length_for(part) - 1);
    part.every = std::min(part.every, length_for(part));
  }
}

}  // namespace

std::string_view key_of(const Terms& terms) {
  const auto key = []<class Kind>(const Kind& /*terms*/) {
    if constexpr (std::is_same_v<Kind, std::monostate>) {
      return std::string_view();
    } else {
      return Kind::key;
    }
  };
  return std::visit(key, terms);
}

Rule against_host_build(Rule rule) {
  if (std::holds_alternative<Sum>(rule.terms)) {
    rule.terms = Sum{};
  } else if (rule.has_terms()) {
    // The source fixes the order of any other additions, and the host build follows it.
    rule.terms = {};
    rule.tolerance = {};
  }
  return rule;
}

Rule clipped(Rule rule, ScalarType type, std::size_t count) {
  clip(rule.exact, [&](const ElementRange& /*range*/) { return count; });
  clip(rule.ignored,
       [&](const IgnoredPart& part) { return count * (part.in_bytes ? size_of(type) : 1); });
  return rule;
}

std::string describe(const Rule& rule) {
  const std::size_t record = rule.unordered_record;
  return describe_bound(rule) + (record == 0   ? ""
                                 : record == 1 ? ", unordered"
                                               : fmt::format(", unordered records of {}", record));
}

std::string remark_on(const Rule& rule) {
  const Tolerance& tolerance = rule.tolerance;
  if (rule.has_terms()) {
    return fmt::format("a {} in any order", key_of(rule.terms));
  }
  if (tolerance.is_absolute_relative()) {
    return fmt::format("within abs {}, rel {}", tolerance.absolute, tolerance.relative);
  }
  if (tolerance.is_in_ulp()) {
    return fmt::format("within {} ulp", tolerance.ulp);
  }
  return rule.is_unordered() ? "unordered" : "";
}

}  // namespace kerndiff
