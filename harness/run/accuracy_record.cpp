#include "harness/run/accuracy_record.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "harness/case/replay.hpp"
#include "harness/judge/sweep_verdict.hpp"

namespace kerndiff {
namespace {

using Json = nlohmann::ordered_json;

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json(nullptr);
}

/// A binade's error comes from the fast tier, and hundreds of them are stored.
double three_digits(double value) {
  return std::stod(fmt::format("{:.3g}", value < 5e-4 ? 0 : value));
}

}  // namespace

Json drift_record(ScalarType type, const Accuracy& accuracy) {
  if (!accuracy.drift) {
    return nullptr;
  }
  const Drift& drift = *accuracy.drift;
  return {{"from", drift.from},
          {"changed", drift.changed},
          {"closer", drift.closer},
          {"further", drift.further},
          {"max_ulp", or_null(drift.max_ulp)},
          {"example",
           {{"input", spell_input(accuracy.operands, drift.input)},
            {"before", spell_value(type, drift.before)},
            {"after", spell_value(type, drift.after)}}},
          {"worst_before", drift.worst_before},
          {"worst_after", drift.worst_after},
          {"worst_error", trend_of(drift)}};
}

Json accuracy_record(ScalarType type, const Accuracy& accuracy) {
  Json record{{"inputs", accuracy.inputs},
              {"complete", accuracy.is_complete},
              {"undefined", accuracy.undefined},
              {"flushed", accuracy.flushed},
              {"open", accuracy.open}};
  for (const char* list : {"bounds", "histogram", "binades", "worst", "wrong_inputs"}) {
    record[list] = Json::array();
  }
  for (const BoundFigures& bound : accuracy.bounds) {
    record["bounds"].push_back({{"rule", bound.rule},
                                {"where", bound.where.empty() ? Json(nullptr) : Json(bound.where)},
                                {"inputs", bound.inputs},
                                {"mismatches", bound.mismatches},
                                {"max_ulp", or_null(bound.max_ulp)},
                                {"max_error", or_null(bound.max_error)}});
  }
  for (const HistogramBar& bar : accuracy.histogram) {
    record["histogram"].push_back({{"from", bar.from}, {"to", bar.to}, {"count", bar.count}});
  }
  for (const BinadeError& binade : accuracy.binades) {
    record["binades"].push_back({binade.exponent, three_digits(binade.max_ulp_exact)});
  }
  for (const Specimen& specimen : accuracy.worst) {
    record["worst"].push_back({{"input", spell_input(accuracy.operands, specimen.input)},
                               {"got", spell_value(type, specimen.got)},
                               {"want", spell_value(type, specimen.want)},
                               {"ulp", or_null(specimen.ulp)},
                               {"ulp_exact", specimen.ulp_exact}});
  }
  for (const Tuple& input : accuracy.inputs_of_mismatches) {
    record["wrong_inputs"].push_back(spell_input(accuracy.operands, input));
  }
  record["drift"] = drift_record(type, accuracy);
  return record;
}

}  // namespace kerndiff
