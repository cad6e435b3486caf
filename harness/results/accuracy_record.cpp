#include "harness/results/accuracy_record.hpp"

#include <fmt/core.h>

#include "harness/case/tables/replay.hpp"
#include "harness/model/accuracy.hpp"
#include "harness/model/numeral.hpp"

namespace kerndiff::records {
namespace {

/// A binade's error comes from the fast tier, and hundreds of them are stored.
double three_digits(double value) {
  return std::stod(fmt::format("{:.3g}", value < 5e-4 ? 0 : value));
}

Bits read_value(ScalarType type, const Read& record, const char* key) {
  return parse_numeral(type, need<std::string>(record, key));
}

BoundFigures read_bound(const Read& record) {
  BoundFigures bound{need<std::string>(record, "rule")};
  take(record, "where", bound.where);
  take(record, "inputs", bound.inputs);
  take(record, "mismatches", bound.mismatches);
  take(record, "max_ulp", bound.max_ulp);
  take(record, "max_error", bound.max_error);
  return bound;
}

Drift read_drift(ScalarType type, const Read& record) {
  Drift drift{need<std::string>(record, "from")};
  take(record, "changed", drift.changed);
  take(record, "closer", drift.closer);
  take(record, "further", drift.further);
  take(record, "max_ulp", drift.max_ulp);
  with(record, "example", [&](const Read& example) {
    take(example, "input", drift.input);
    drift.before = read_value(type, example, "before");
    drift.after = read_value(type, example, "after");
  });
  take(record, "worst_before", drift.worst_before);
  take(record, "worst_after", drift.worst_after);
  return drift;
}

}  // namespace

Written drift_record(ScalarType type, const Accuracy& accuracy) {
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
           {{"input", drift.input},
            {"before", spell_value(type, drift.before)},
            {"after", spell_value(type, drift.after)}}},
          {"worst_before", drift.worst_before},
          {"worst_after", drift.worst_after},
          {"worst_error", trend_of(drift)}};
}

Written accuracy_record(ScalarType type, const Accuracy& accuracy) {
  Written record{{"inputs", accuracy.inputs},
                 {"complete", accuracy.is_complete},
                 {"undefined", accuracy.undefined},
                 {"flushed", accuracy.flushed},
                 {"open", accuracy.open}};
  for (const char* list : {"bounds", "histogram", "binades", "worst"}) {
    record[list] = Written::array();
  }
  for (const BoundFigures& bound : accuracy.bounds) {
    record["bounds"].push_back({{"rule", bound.rule},
                                {"where", or_null(bound.where)},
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
    record["worst"].push_back({{"input", specimen.input},
                               {"got", spell_value(type, specimen.got)},
                               {"want", spell_value(type, specimen.want)},
                               {"ulp", or_null(specimen.ulp)},
                               {"ulp_exact", specimen.ulp_exact}});
  }
  record["wrong_inputs"] = accuracy.inputs_of_mismatches;
  record["operands"] = accuracy.operands;
  record["drift"] = drift_record(type, accuracy);
  return record;
}

Accuracy read_accuracy(ScalarType type, const Read& record) {
  Accuracy accuracy;
  take(record, "operands", accuracy.operands);
  take(record, "inputs", accuracy.inputs);
  take(record, "complete", accuracy.is_complete);
  take(record, "undefined", accuracy.undefined);
  take(record, "flushed", accuracy.flushed);
  take(record, "open", accuracy.open);
  take_list(record, "bounds", accuracy.bounds, read_bound);
  take_list(record, "histogram", accuracy.histogram, [](const Read& bar) {
    return HistogramBar{need<std::uint64_t>(bar, "from"), need<std::uint64_t>(bar, "to"),
                        need<std::uint64_t>(bar, "count")};
  });
  take_list(record, "binades", accuracy.binades, [](const Read& pair) {
    return BinadeError{pair.at(0).get<int>(), pair.at(1).get<double>()};
  });
  take_list(record, "worst", accuracy.worst, [&](const Read& one) {
    Specimen specimen{need<std::string>(one, "input"), read_value(type, one, "got"),
                      read_value(type, one, "want")};
    take(one, "ulp", specimen.ulp);
    take(one, "ulp_exact", specimen.ulp_exact);
    return specimen;
  });
  take(record, "wrong_inputs", accuracy.inputs_of_mismatches);
  with(record, "drift", [&](const Read& drift) { accuracy.drift = read_drift(type, drift); });
  return accuracy;
}

}  // namespace kerndiff::records
