#pragma once

// One of a result's `outputs` in results.json.

#include <fmt/core.h>

#include <string>
#include <utility>
#include <vector>

#include "harness/case/tables/replay.hpp"
#include "harness/judge/output.hpp"
#include "harness/model/accuracy.hpp"
#include "harness/model/numeral.hpp"
#include "harness/results/record_io.hpp"
#include "harness/results/rule_prose.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::records {

/// Elements are strings as a manifest takes them, since JSON has no NaN and loses large integers.
inline auto spelled_by(std::string (*spell)(ScalarType, Bits), ScalarType type) {
  return Conversion{[=](Bits bits) { return spell(type, bits); },
                    [=](const Json& text) { return parse_numeral(type, text.get<std::string>()); }};
}

inline std::vector<std::string> spell_all(std::string (*spell)(ScalarType, Bits),
                                          const Buffer& values) {
  std::vector<std::string> texts;
  for (std::size_t index = 0; index < values.size(); ++index) {
    texts.push_back(spell(values.type, values[index]));
  }
  return texts;
}

inline Buffer parse_all(ScalarType type, const std::vector<std::string>& texts) {
  Buffer values = Buffer::filled(type, texts.size());
  for (std::size_t index = 0; index < texts.size(); ++index) {
    values.set(index, parse_numeral(type, texts[index]));
  }
  return values;
}

template <class Io>
void fields(Io& io, Of<Io, Buffer>& values) {
  io.required("type", values.type);
  io.derived("values", [&] { return spell_all(to_decimal, values); });
  io("hex", values,
     Conversion{[](const Buffer& all) { return spell_all(to_hex, all); },
                [&](const Json& hex) {
                  return parse_all(values.type, hex.get<std::vector<std::string>>());
                }});
}

template <class Io>
void fields(Io& io, Of<Io, InputExcerpt>& input) {
  io.required("name", input.label);
  fields(io, input.values);
}

template <class Io>
void fields(Io& io, Of<Io, Element>& element, ScalarType type) {
  io("index", element.index);
  io.derived("got", [&] { return to_decimal(type, element.got); });
  io.required("got_hex", element.got, spelled_by(to_hex, type));
  io.derived("want", [&] { return to_decimal(type, element.want); });
  io.required("want_hex", element.want, spelled_by(to_hex, type));
  io("ulp", element.ulp);
  io("never_written", element.never_written);
  io.unless_empty("allowed", element.allowed);
}

template <class Io>
void fields(Io& io, Of<Io, BoundFigures>& bound) {
  io.required("rule", bound.rule);
  io.or_null("where", bound.where);
  io("inputs", bound.inputs);
  io("mismatches", bound.mismatches);
  io("max_ulp", bound.max_ulp);
  io("max_error", bound.max_error);
  io("kind", bound.kind);
  io("limit", bound.limit);
  if constexpr (Io::is_reading) {
    if (!io.has("kind")) {
      recover_limit(bound);
    }
  }
}

template <class Io>
void fields(Io& io, Of<Io, HistogramBar>& bar) {
  io.required("from", bar.from);
  io.required("to", bar.to);
  io.required("count", bar.count);
}

template <class Io>
void fields(Io& io, Of<Io, Specimen>& specimen, ScalarType type) {
  io.required("input", specimen.input);
  io.required("got", specimen.got, spelled_by(spell_value, type));
  io.required("want", specimen.want, spelled_by(spell_value, type));
  io("ulp", specimen.ulp);
  io("ulp_exact", specimen.ulp_exact);
}

template <class Io>
void fields(Io& io, Of<Io, Drift>& drift, ScalarType type) {
  io.required("from", drift.from);
  io("changed", drift.changed);
  io("closer", drift.closer);
  io("further", drift.further);
  io("max_ulp", drift.max_ulp);
  io("example", drift, [&](Io& example, auto& /*drift*/) {
    example("input", drift.input);
    example.required("before", drift.before, spelled_by(spell_value, type));
    example.required("after", drift.after, spelled_by(spell_value, type));
  });
  io("worst_before", drift.worst_before);
  io("worst_after", drift.worst_after);
  io.derived("worst_error", [&] { return trend_of(drift); });
}

/// A binade's error comes from the fast tier, and hundreds are stored, so three digits will do.
inline constexpr Conversion binade_as_pair{
    [](const BinadeError& binade) {
      const double error = binade.max_ulp_exact < 5e-4 ? 0 : binade.max_ulp_exact;
      return OrderedJson{binade.exponent, std::stod(fmt::format("{:.3g}", error))};
    },
    [](const Json& pair) { return BinadeError{pair.at(0).get<int>(), pair.at(1).get<double>()}; }};

template <class Io>
void fields(Io& io, Of<Io, Accuracy>& accuracy, ScalarType type) {
  io("inputs", accuracy.inputs);
  io("complete", accuracy.is_complete);
  io("undefined", accuracy.undefined);
  io("flushed", accuracy.flushed);
  io("open", accuracy.open);
  io("bounds", accuracy.bounds);
  io("histogram", accuracy.histogram);
  io("binades", accuracy.binades, binade_as_pair);
  io("worst", accuracy.worst, by_fields(type));
  io("wrong_inputs", accuracy.inputs_of_mismatches);
  io("operands", accuracy.operands);
  io("drift", accuracy.drift, by_fields(type));
}

/// The input of a sweep's worst element is stored with that element.
inline void take_worst_input(const Output& output, Accuracy& accuracy) {
  std::vector<std::string> names;
  std::vector<std::string> values;
  for (const auto& [label, value] : output.inputs_of_worst) {
    names.push_back(label);
    values.push_back(value.size() == 1 ? spell_value(value.type, value[0]) : "");
  }
  accuracy.operands = accuracy.operands.empty() ? names : accuracy.operands;
  accuracy.input_of_worst = join(values, ",");
  accuracy.inputs_of_mismatches.resize(output.first_mismatches.size());
}

/// A blank of the kind of terms that has this key.
template <std::size_t Position = 1>
Terms terms_with_key(const Json& key) {
  if constexpr (Position < std::variant_size_v<Terms>) {
    const Terms terms(std::in_place_index<Position>);
    return key.get<std::string>() == key_of(terms) ? terms : terms_with_key<Position + 1>(key);
  } else {
    throw Error("{} is unknown", key.dump().substr(0, 40));
  }
}

/// Only what describes the rule is stored. Its terms and parts are the manifest's to tell.
template <class Io>
void comparison_fields(Io& io, Of<Io, Output>& output) {
  auto& rule = output.rule;
  io("tolerance", rule.tolerance.kind);
  io.unless_empty("ulp", rule.tolerance.ulp);
  io.unless_empty("abs", rule.tolerance.absolute);
  io.unless_empty("rel", rule.tolerance.relative);
  io.unless_empty("terms", rule.terms, Conversion{key_of, terms_with_key<>});
  io.unless_empty("unordered_record", rule.unordered_record);
  io("output", output.is_output);
}

template <class Io>
void fields(Io& io, Of<Io, Output>& output) {
  io.required("name", output.name);
  io("type", output.type);
  io.derived("rule", [&] { return describe_rule(output); });
  io("checked", output.checked);
  io("mismatches", output.mismatches);
  io("max_ulp", output.max_ulp);
  io("max_ulp_exact", output.max_ulp_exact);
  io("worst", output.worst, [&](Io& worst, auto& element) {
    fields(worst, element, output.type);
    worst("inputs", output.inputs_of_worst);
  });
  io("first_mismatches", output.first_mismatches, by_fields(output.type));
  io.or_null("suggested_tolerance", output.suggestion,
             Conversion{[](const std::string& text) { return OrderedJson::parse(text); },
                        [](const Json& tolerance) { return tolerance.dump(); }});
  io("digest", output.digest);
  io("accuracy", output.accuracy, [&](Io& figures, auto& accuracy) {
    fields(figures, accuracy, output.type);
    if constexpr (Io::is_reading) {
      take_worst_input(output, accuracy);
    }
  });
  io.unless_empty("ignored", output.ignored);
  const auto stray_record = [&](Io& record, auto& values) {
    record.derived("name", [&] { return output.name; });
    fields(record, values);
  };
  io.unless_empty("missing", output.missing, stray_record);
  io.unless_empty("surplus", output.surplus, stray_record);
  if (output.accuracy) {
    return;
  }
  io("comparison", output, comparison_fields<Io>);
  if constexpr (Io::is_reading) {
    if (std::string words; !io.has("comparison") && io("rule", words)) {
      recover_rule(std::move(words), output);
    }
  }
}

}  // namespace kerndiff::records
