#include "harness/model/measurements.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace kerndiff {
namespace {

std::string with_label_and_unit(Measure measure, const std::string& numbers) {
  const MeasureTraits& traits = traits_of(measure);
  return fmt::format("{} {}{}{}", traits.label, numbers, traits.unit.empty() ? "" : " ",
                     traits.unit);
}

}  // namespace

std::optional<double> Measurements::find(Measure measure) const {
  const auto found = values.find(measure);
  return found == values.end() ? std::nullopt : std::optional(found->second);
}

void Measurements::add_try(const Measurements& again) {
  for (auto& [measure, value] : values) {
    if (const std::optional<double> other = again.find(measure);
        other && !traits_of(measure).is_exact) {
      value = std::min(value, *other);
      repeated.insert(measure);
    }
  }
}

std::string spell_number(Measure measure, double value) {
  return traits_of(measure).is_exact || value >= 100 ? fmt::format("{:.0f}", value)
                                                     : fmt::format("{:.3g}", value);
}

std::string describe(Measure measure, double value) {
  return with_label_and_unit(measure, spell_number(measure, value));
}

std::string describe(const CostChange& change) {
  return with_label_and_unit(change.measure, spell_number(change.measure, change.from) + " -> " +
                                                 spell_number(change.measure, change.to));
}

}  // namespace kerndiff
