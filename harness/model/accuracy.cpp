#include "harness/model/accuracy.hpp"

#include <charconv>
#include <cmath>

#include "harness/support/text.hpp"

namespace kerndiff {

std::optional<double> plain_number(std::string_view formula) {
  double value = 0;
  const auto [end, failure] = std::from_chars(formula.begin(), formula.end(), value);
  const bool is_number = failure == std::errc() && end == formula.end() && std::isfinite(value);
  return is_number ? std::optional(value) : std::nullopt;
}

std::string_view trend_of(const Drift& drift) {
  if (drift.worst_after == drift.worst_before) {
    return "same";
  }
  return drift.worst_after < drift.worst_before ? "better" : "worse";
}

std::string describe_input(const Accuracy& accuracy, std::string_view input) {
  std::vector<std::string> parts;
  for (const std::string_view value : split(input, ',')) {
    const bool is_named = parts.size() < accuracy.operands.size();
    parts.push_back((is_named ? accuracy.operands[parts.size()] + " = " : "") + std::string(value));
  }
  return join(parts, ", ");
}

}  // namespace kerndiff
