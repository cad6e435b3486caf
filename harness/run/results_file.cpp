#include "harness/run/results_file.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "harness/judge/output.hpp"
#include "harness/run/accuracy_record.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

using Json = nlohmann::ordered_json;

constexpr int format_version = 1;
/// Of errors, and again of warnings.
constexpr std::size_t diagnostics_listed = 16;

template <class Value, class Convert = std::identity>
Json or_null(const std::optional<Value>& value, Convert convert = {}) {
  return value ? Json(convert(*value)) : Json(nullptr);
}

Json key_record(const ResultKey& key) {
  return {{"case", key.case_name},       {"toolkit", key.toolkit}, {"driver", key.driver},
          {"device", key.device},        {"arch", key.arch},       {"route", name_of(key.route)},
          {"option_set", key.option_set}};
}

Json or_null(const std::string& text) {
  return text.empty() ? Json(nullptr) : Json(text);
}

Json error_record(const Verdict& verdict) {
  const Failure& failure = *verdict.error;
  return {{"stage", name_of(failure.stage)},
          {"class", name_of(failure.error_class)},
          {"code", failure.code},
          {"code_name", failure.code_name},
          {"message", failure.message},
          {"count", failure.count},
          {"identity", error_identity(verdict)},
          {"on_host_too", verdict.is_on_host_too}};
}

Json diagnostic_record(const Diagnostic& diagnostic) {
  return {{"severity", name_of(diagnostic.severity)},
          {"stage", name_of(diagnostic.stage)},
          {"class", name_of(diagnostic.error_class)},
          {"tool", name_of(diagnostic.tool)},
          {"code", or_null(diagnostic.code)},
          {"file", or_null(diagnostic.file)},
          {"line", diagnostic.line == 0 ? Json(nullptr) : Json(diagnostic.line)},
          {"message", diagnostic.message},
          {"count", diagnostic.count}};
}

Json diagnostics_fields(const Verdict& verdict) {
  Json list = Json::array();
  std::array<std::size_t, 2> counts{};
  for (const Diagnostic& diagnostic : verdict.diagnostics) {
    if (++counts[static_cast<std::size_t>(diagnostic.severity)] <= diagnostics_listed) {
      list.push_back(diagnostic_record(diagnostic));
    }
  }
  return {{"diagnostics", list},
          {"different_errors", counts[static_cast<std::size_t>(Severity::error)]},
          {"different_warnings", counts[static_cast<std::size_t>(Severity::warning)]},
          {"warnings_identity", or_null(warnings_identity(verdict))}};
}

/// Values are strings, as a manifest takes them, since JSON has no NaN and loses large integers.
Json element_record(ScalarType type, const Element& element) {
  return {{"index", element.index},
          {"got", to_decimal(type, element.got)},
          {"got_hex", to_hex(type, element.got)},
          {"want", to_decimal(type, element.want)},
          {"want_hex", to_hex(type, element.want)},
          {"ulp", or_null(element.ulp)},
          {"never_written", element.never_written}};
}

Json input_record(const InputExcerpt& input) {
  Json record{{"name", input.label}, {"type", name_of(input.values.type)}};
  for (std::size_t index = 0; index < input.values.size(); ++index) {
    record["values"].push_back(to_decimal(input.values.type, input.values[index]));
    record["hex"].push_back(to_hex(input.values.type, input.values[index]));
  }
  return record;
}

template <class Item, class Convert>
Json list_of(const std::vector<Item>& items, Convert convert) {
  Json list = Json::array();
  for (const Item& item : items) {
    list.push_back(convert(item));
  }
  return list;
}

Json output_record(const Output& output) {
  const auto element = [&](const Element& one) { return element_record(output.type, one); };
  Json worst = or_null(output.worst, element);
  if (output.worst) {
    worst["inputs"] = list_of(output.inputs_of_worst, input_record);
  }
  return {{"name", output.name},
          {"type", name_of(output.type)},
          {"rule", describe_rule(output)},
          {"checked", output.checked},
          {"mismatches", output.mismatches},
          {"max_ulp", or_null(output.max_ulp)},
          {"max_ulp_exact", or_null(output.max_ulp_exact)},
          {"worst", worst},
          {"first_mismatches", list_of(output.first_mismatches, element)},
          {"suggested_tolerance",
           output.suggestion.empty() ? Json(nullptr) : Json::parse(output.suggestion)},
          {"digest", output.digest},
          {"accuracy", output.accuracy ? accuracy_record(output.type, *output.accuracy) : nullptr}};
}

Json printed_record(const Printed& printed) {
  const auto line = [](const PrintedLine& one) {
    return Json{{"text", one.text}, {"count", one.count}};
  };
  const auto wrong_line = [](const WrongLine& one) {
    return Json{{"text", one.text}, {"got", one.got}, {"want", one.want}};
  };
  return {{"count", printed.line_count},
          {"lines", list_of(printed.lines, line)},
          {"checked", printed.is_checked},
          {"mismatches", list_of(printed.wrong_lines, wrong_line)},
          {"digest", or_null(printed.digest)}};
}

Json result_record(const Result& result) {
  const Verdict& verdict = result.verdict;
  Json record = key_record(result.key);
  record.update({{"depth", name_of(result.depth)},
                 {"case_hash", result.case_hash},
                 {"status", name_of(verdict.status)},
                 {"reason", printable(verdict.reason)},
                 {"verified", or_null(verdict.verified, name_of<Verified>)},
                 {"approximated", verdict.approximated},
                 {"known", nullptr},
                 {"error", verdict.error ? error_record(verdict) : nullptr},
                 {"outputs", list_of(verdict.outputs, output_record)},
                 {"repeat", result.repeat},
                 {"artifacts", result.artifacts},
                 {"same_code_as", or_null(result.same_code_as)},
                 {"parameters", Json::object()},
                 {"context", or_null(verdict.context)},
                 {"printed", or_null(verdict.printed, printed_record)}});
  for (const AxisValue& parameter : result.parameters) {
    record["parameters"][parameter.axis] = parameter.value;
  }
  record.update(diagnostics_fields(verdict));
  return record;
}

Json change_record(const Change& change) {
  Json record = key_record(change.key);
  record.update({{"from", change.from},
                 {"to", change.to},
                 {"change", name_of(change.kind)},
                 {"from_status", name_of(change.from_status)},
                 {"to_status", name_of(change.to_status)},
                 {"from_messages", change.from_messages},
                 {"to_messages", change.to_messages}});
  record["drift"] = list_of(change.drifted, [](const Output& output) {
    Json drift{{"output", output.name}};
    drift.update(drift_record(output.type, *output.accuracy));
    return drift;
  });
  return record;
}

Json decider_record(const Decider& decider) {
  Json record = key_record(decider.key);
  record.update(
      {{"failing", decider.failing}, {"passing", decider.passing}, {"fails_when", nullptr}});
  for (const Condition& condition : decider.conditions) {
    record["fails_when"][condition.axis] = condition.values;
  }
  return record;
}

Json toolkit_record(const ToolkitRecord& toolkit) {
  return {{"version", toolkit.version},
          {"origin", toolkit.origin},
          {"loaded_files", toolkit.loaded_files},
          {"include_folders", toolkit.include_folders}};
}

Json driver_record(const Driver& driver) {
  return {{"name", driver.name},
          {"device", driver.device.name},
          {"emulated", driver.device.is_emulator},
          {"cuda_version", driver.device.cuda_release()},
          {"loaded_file", driver.device.loaded_file}};
}

template <class Item, class Convert>
std::string lines_of(const std::vector<Item>& items, Convert convert) {
  std::string text = "[";
  for (const Item& item : items) {
    text += &item == items.data() ? "\n    " : ",\n    ";
    text += convert(item).dump(-1, ' ', false, Json::error_handler_t::replace);
  }
  return text + (items.empty() ? "]" : "\n  ]");
}

}  // namespace

std::string to_json(const RunRecord& run) {
  return fmt::format(
      "{{\n  \"format\": {},\n  \"kerndiff\": \"{}\",\n  \"toolkits\": {},\n  \"drivers\": {},\n"
      "  \"results\": {},\n  \"changes\": {},\n  \"deciding_parameters\": {}\n}}\n",
      format_version, KERNDIFF_VERSION, lines_of(run.toolkits, toolkit_record),
      lines_of(run.drivers, driver_record), lines_of(run.results, result_record),
      lines_of(run.changes, change_record), lines_of(run.deciders, decider_record));
}

}  // namespace kerndiff
