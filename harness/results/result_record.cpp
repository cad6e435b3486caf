#include "harness/results/result_record.hpp"

#include "harness/judge/fault.hpp"
#include "harness/judge/output.hpp"
#include "harness/model/identity.hpp"
#include "harness/results/accuracy_record.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::records {
namespace {

/// Of errors, and again of warnings.
constexpr std::size_t diagnostics_listed = 16;

Written error_record(const Verdict& verdict) {
  const Failure& failure = *verdict.error;
  std::vector<std::string> further = failure.further_messages;
  further.resize(failure.stage == Stage::execute ? std::min(further.size(), diagnostics_listed)
                                                 : 0);
  return {{"stage", name_of(failure.stage)},
          {"class", name_of(failure.error_class)},
          {"code", failure.code},
          {"code_name", failure.code_name},
          {"message", failure.message},
          {"count", failure.count},
          {"identity", error_identity(verdict)},
          {"on_host_too", verdict.is_on_host_too},
          {"further", further}};
}

Written diagnostic_record(const Diagnostic& diagnostic) {
  // The two may have been cut short at different places.
  const std::size_t start = diagnostic.text.find(diagnostic.message.substr(0, 40));
  return {{"severity", name_of(diagnostic.severity)},
          {"in_toolkit_header", diagnostic.is_in_toolkit_header},
          {"stage", name_of(diagnostic.stage)},
          {"class", name_of(diagnostic.error_class)},
          {"tool", name_of(diagnostic.tool)},
          {"code", or_null(diagnostic.code)},
          {"file", or_null(diagnostic.file)},
          {"line", diagnostic.line == 0 ? Written(nullptr) : Written(diagnostic.line)},
          {"message", diagnostic.message},
          {"count", diagnostic.count},
          {"prefix", diagnostic.text.substr(0, start == std::string::npos ? 0 : start)}};
}

Written diagnostics_fields(const Verdict& verdict) {
  Written list = Written::array();
  std::array<std::size_t, 2> counts{};
  for (const Diagnostic& diagnostic : verdict.diagnostics) {
    if (++counts[static_cast<std::size_t>(diagnostic.severity)] <= diagnostics_listed) {
      list.push_back(diagnostic_record(diagnostic));
    }
  }
  if (verdict.stored) {
    counts = {verdict.stored->different_errors, verdict.stored->different_warnings};
  }
  return {{"diagnostics", list},
          {"different_errors", counts[static_cast<std::size_t>(Severity::error)]},
          {"different_warnings", counts[static_cast<std::size_t>(Severity::warning)]},
          {"warnings_identity", or_null(warnings_identity(verdict))}};
}

/// Values are strings, as a manifest takes them, since JSON has no NaN and loses large integers.
Written element_record(ScalarType type, const Element& element) {
  Written record{{"index", element.index},
                 {"got", to_decimal(type, element.got)},
                 {"got_hex", to_hex(type, element.got)},
                 {"want", to_decimal(type, element.want)},
                 {"want_hex", to_hex(type, element.want)},
                 {"ulp", or_null(element.ulp)},
                 {"never_written", element.never_written}};
  if (element.allowed) {
    record["allowed"] = *element.allowed;
  }
  return record;
}

Written input_record(const InputExcerpt& input) {
  Written record{{"name", input.label}, {"type", name_of(input.values.type)}};
  for (std::size_t index = 0; index < input.values.size(); ++index) {
    record["values"].push_back(to_decimal(input.values.type, input.values[index]));
    record["hex"].push_back(to_hex(input.values.type, input.values[index]));
  }
  return record;
}

Written output_record(const Output& output) {
  const auto element = [&](const Element& one) { return element_record(output.type, one); };
  Written worst = or_null(output.worst, element);
  if (output.worst) {
    worst["inputs"] = list_of(output.inputs_of_worst, input_record);
  }
  Written record{
      {"name", output.name},
      {"type", name_of(output.type)},
      {"rule", describe_rule(output)},
      {"checked", output.checked},
      {"mismatches", output.mismatches},
      {"max_ulp", or_null(output.max_ulp)},
      {"max_ulp_exact", or_null(output.max_ulp_exact)},
      {"worst", worst},
      {"first_mismatches", list_of(output.first_mismatches, element)},
      {"suggested_tolerance",
       output.suggestion.empty() ? Written(nullptr) : Written::parse(output.suggestion)},
      {"digest", output.digest},
      {"accuracy", output.accuracy ? accuracy_record(output.type, *output.accuracy) : nullptr}};
  if (output.ignored > 0) {
    record["ignored"] = output.ignored;
  }
  for (const auto& [key, values] :
       {std::pair{"missing", &output.missing}, {"surplus", &output.surplus}}) {
    if (!values->bytes.empty()) {
      record[key] = input_record({output.name, *values});
    }
  }
  return record;
}

Written printed_record(const Printed& printed) {
  const auto line = [](const PrintedLine& one) {
    return Written{{"text", one.text}, {"count", one.count}};
  };
  const auto wrong_line = [](const WrongLine& one) {
    return Written{{"text", one.text}, {"got", one.got}, {"want", one.want}};
  };
  return {{"count", printed.line_count},
          {"lines", list_of(printed.lines, line)},
          {"checked", printed.is_checked},
          {"wrong", printed.is_wrong},
          {"mismatches", list_of(printed.wrong_lines, wrong_line)},
          {"digest", or_null(printed.digest)}};
}

Written rerun_record(const Rerun& rerun) {
  return {{"status", name_of(rerun.status)},
          {"reason", printable(rerun.reason)},
          {"differs", rerun.differs}};
}

Written passing_code_record(const PassingCode& code) {
  return {{"toolkit", code.toolkit}, {"path", code.path}};
}

}  // namespace

Written key_record(const ResultKey& key) {
  return {{"case", key.case_name},       {"toolkit", key.toolkit}, {"driver", key.driver},
          {"device", key.device},        {"arch", key.arch},       {"route", name_of(key.route)},
          {"option_set", key.option_set}};
}

Written result_record(const Result& result) {
  const Verdict& verdict = result.verdict;
  Written record = key_record(result.key);
  record.update({{"depth", name_of(result.depth)},
                 {"case_hash", result.case_hash},
                 {"status", name_of(verdict.status)},
                 {"reason", printable(verdict.reason)},
                 {"verified", or_null(verdict.verified, name_of<Verified>)},
                 {"reference", or_null(verdict.reference, name_of<Reference>)},
                 {"excused", or_null(verdict.excuse, name_of<Excuse>)},
                 {"approximated", verdict.approximated},
                 {"known", or_null(result.known)},
                 {"error", verdict.error ? error_record(verdict) : nullptr},
                 {"outputs", nullptr},
                 {"repeat", result.repeat},
                 {"artifacts", result.artifacts},
                 {"same_code_as", or_null(result.same_code_as)},
                 {"parameters", Written::object()},
                 {"context", or_null(verdict.context)},
                 {"printed", or_null(verdict.printed, printed_record)},
                 {"signature", or_null(signature_of(verdict))},
                 {"unexpected", result.is_unexpected()},
                 {"flaky", result.is_flaky()},
                 {"reruns", list_of(result.reruns, rerun_record)},
                 {"stale", or_null(result.stale)},
                 {"as_in_baseline", result.is_as_in_baseline},
                 {"sources", result.sources},
                 {"passing_code", or_null(result.passing_code, passing_code_record)},
                 {"seeds", Written::object()}});
  for (const auto& [argument, seed] : result.seeds) {
    record["seeds"][argument] = std::to_string(seed);
  }
  for (const AxisValue& parameter : result.parameters) {
    record["parameters"][parameter.axis] = parameter.value;
  }
  if (!result.reference_toolkit.empty()) {
    record["reference_toolkit"] = result.reference_toolkit;
  }
  if (verdict.skip_cause == SkipCause::launch_prevented) {
    record["launch_skipped"] = true;
  }
  if (!result.headers.empty()) {
    record["headers"] = result.headers;
  }
  if (!result.known_bug.empty()) {
    record["known_bug"] = result.known_bug;
  }
  if (!result.buffers.empty()) {
    record["buffers"] = result.buffers;
  }
  record.update(diagnostics_fields(verdict));
  // Last, since an object copies its values whenever it grows.
  record["outputs"] = list_of(verdict.outputs, output_record);
  return record;
}

}  // namespace kerndiff::records
