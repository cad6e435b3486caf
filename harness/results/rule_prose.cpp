#include "harness/results/rule_prose.hpp"

#include <re2/re2.h>

namespace kerndiff::records {

void recover_rule(std::string words, Output& output) {
  static const RE2 steps(R"((?:sum of terms within )?(\d+) ulp)");
  static const RE2 margins(R"(abs (\S+) \+ rel (\S+))");
  static const RE2 records(R"(records of (\d+)$)");
  Rule& rule = output.rule;
  if (const std::size_t start = words.find(", unordered"); start != std::string::npos) {
    rule.unordered_record = 1;
    RE2::PartialMatch(words, records, &rule.unordered_record);
    words.resize(start);
  }
  output.is_output = words != "unchanged";
  if (words.starts_with("sum")) {
    rule.terms = Sum{};
  }
  Tolerance& tolerance = rule.tolerance;
  if (RE2::FullMatch(words, steps, &tolerance.ulp)) {
    tolerance.kind = Tolerance::Kind::ulp;
  } else if (RE2::FullMatch(words, margins, &tolerance.absolute, &tolerance.relative)) {
    tolerance.kind = Tolerance::Kind::absolute_relative;
  }
}

void recover_limit(BoundFigures& bound) {
  std::string_view words = bound.rule;
  if (constexpr std::string_view unit = " ulp"; words.ends_with(unit)) {
    bound.kind = Bound::Kind::ulp;
    words.remove_suffix(unit.size());
  } else {
    const std::string_view measure = words.substr(0, words.find(' '));
    bound.kind = from_name<Bound::Kind>(measure).value_or(Bound::Kind::none);
    words.remove_prefix(std::min(measure.size() + 1, words.size()));
  }
  bound.limit = plain_number(words);
}

}  // namespace kerndiff::records
