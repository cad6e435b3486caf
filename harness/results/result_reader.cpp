#include <re2/re2.h>

#include "harness/case/tables/replay.hpp"
#include "harness/model/numeral.hpp"
#include "harness/results/accuracy_record.hpp"
#include "harness/results/result_record.hpp"
#include "harness/support/text.hpp"

namespace kerndiff::records {
namespace {

/// Reports open such a path and merges write to it, so it must stay inside the folder.
std::string read_kept_path(const Read& value) {
  const Path path = Path(value.get<std::string>()).lexically_normal();
  if (path.empty() || path.is_absolute() || *path.begin() == "..") {
    throw Error("{} is not inside the folder", shortened(value.dump(), 80));
  }
  return value.get<std::string>();
}

Element read_element(ScalarType type, const Read& record) {
  Element element{.got = parse_numeral(type, need<std::string>(record, "got_hex")),
                  .want = parse_numeral(type, need<std::string>(record, "want_hex"))};
  take(record, "index", element.index);
  take(record, "ulp", element.ulp);
  take(record, "never_written", element.never_written);
  take(record, "allowed", element.allowed);
  return element;
}

InputExcerpt read_input(const Read& record) {
  const auto type = need<ScalarType>(record, "type");
  std::vector<std::string> hex;
  take(record, "hex", hex);
  InputExcerpt input{need<std::string>(record, "name"), Buffer::filled(type, hex.size())};
  for (std::size_t index = 0; index < hex.size(); ++index) {
    input.values.set(index, parse_numeral(type, hex[index]));
  }
  return input;
}

/// The inverse of describe_rule.
void read_rule(std::string text, Output& output) {
  static const RE2 steps(R"((\d+) ulp)");
  static const RE2 distance(R"(abs (\S+) \+ rel (\S+))");
  static const RE2 sum(R"(sum(?: of terms within (\d+) ulp)?)");
  if (const std::size_t start = text.find(", unordered"); start != std::string::npos) {
    output.rule.unordered_record = 1;
    RE2::PartialMatch(text, R"(records of (\d+)$)", &output.rule.unordered_record);
    text.resize(start);
  }
  Tolerance& rule = output.rule.tolerance;
  output.is_output = text != "unchanged";
  if (RE2::FullMatch(text, steps, &rule.ulp)) {
    rule.kind = Tolerance::Kind::ulp;
  } else if (RE2::FullMatch(text, distance, &rule.absolute, &rule.relative)) {
    rule.kind = Tolerance::Kind::absolute_relative;
  } else if (RE2::FullMatch(text, sum)) {
    output.rule.terms = Sum{};
    RE2::FullMatch(text, sum, &rule.ulp);
  }
}

void add_accuracy(Output& output, const Read& record) {
  Accuracy accuracy = read_accuracy(output.type, record);
  std::vector<std::string> names;
  std::vector<std::string> values;
  for (const InputExcerpt& input : output.inputs_of_worst) {
    names.push_back(input.label);
    values.push_back(input.values.size() == 1 ? spell_value(input.values.type, input.values[0])
                                              : "");
  }
  accuracy.operands = accuracy.operands.empty() ? names : accuracy.operands;
  accuracy.input_of_worst = join(values, ",");
  accuracy.inputs_of_mismatches.resize(output.first_mismatches.size());
  output.accuracy = std::make_shared<const Accuracy>(std::move(accuracy));
}

Output read_output(const Read& record) {
  Output output{.name = need<std::string>(record, "name")};
  take(record, "type", output.type);
  take(record, "checked", output.checked);
  take(record, "mismatches", output.mismatches);
  take(record, "max_ulp", output.max_ulp);
  take(record, "max_ulp_exact", output.max_ulp_exact);
  take(record, "digest", output.digest);
  take(record, "ignored", output.ignored);
  with(record, "missing", [&](const Read& one) { output.missing = read_input(one).values; });
  with(record, "surplus", [&](const Read& one) { output.surplus = read_input(one).values; });
  const auto element = [&](const Read& one) { return read_element(output.type, one); };
  with(record, "worst", [&](const Read& worst) {
    output.worst = element(worst);
    take_list(worst, "inputs", output.inputs_of_worst, read_input);
  });
  take_list(record, "first_mismatches", output.first_mismatches, element);
  with(record, "suggested_tolerance", [&](const Read& one) { output.suggestion = one.dump(); });
  with(record, "accuracy", [&](const Read& accuracy) { add_accuracy(output, accuracy); });
  if (!output.accuracy) {
    with(record, "rule", [&](const Read& rule) { read_rule(rule.get<std::string>(), output); });
  }
  return output;
}

Failure::Kind kind_behind(Status status) {
  switch (status) {
    case Status::crash:
      return Failure::Kind::crash;
    case Status::timeout:
      return Failure::Kind::timeout;
    case Status::skip:
      return Failure::Kind::not_applicable;
    default:
      return Failure::Kind::reported;
  }
}

void add_error(Verdict& verdict, const Read& record) {
  Failure& failure = verdict.error.emplace(Failure{.kind = kind_behind(verdict.status)});
  take(record, "stage", failure.stage);
  take(record, "class", failure.error_class);
  take(record, "code", failure.code);
  take(record, "code_name", failure.code_name);
  take(record, "message", failure.message);
  take(record, "count", failure.count);
  take(record, "further", failure.further_messages);
  take(record, "identity", verdict.stored->error_identity);
  take(record, "on_host_too", verdict.is_on_host_too);
}

Diagnostic read_diagnostic(const Read& record) {
  Diagnostic diagnostic;
  take(record, "severity", diagnostic.severity);
  take(record, "stage", diagnostic.stage);
  take(record, "class", diagnostic.error_class);
  take(record, "tool", diagnostic.tool);
  take(record, "code", diagnostic.code);
  take(record, "file", diagnostic.file);
  take(record, "line", diagnostic.line);
  take(record, "message", diagnostic.message);
  take(record, "count", diagnostic.count);
  take(record, "in_toolkit_header", diagnostic.is_in_toolkit_header);
  take(record, "prefix", diagnostic.text);
  diagnostic.text += diagnostic.message;
  return diagnostic;
}

Printed read_printed(const Read& record) {
  Printed printed;
  take(record, "count", printed.line_count);
  take_list(record, "lines", printed.lines, [](const Read& line) {
    return PrintedLine{need<std::string>(line, "text"), need<std::uint64_t>(line, "count")};
  });
  take(record, "checked", printed.is_checked);
  take_list(record, "mismatches", printed.wrong_lines, [](const Read& line) {
    return WrongLine{need<std::string>(line, "text"), need<std::uint64_t>(line, "got"),
                     need<std::uint64_t>(line, "want")};
  });
  printed.is_wrong = !printed.wrong_lines.empty();
  take(record, "wrong", printed.is_wrong);
  take(record, "digest", printed.digest);
  return printed;
}

Verdict read_verdict(const Read& record) {
  Verdict verdict{.status = need<Status>(record, "status"), .stored = LogFacts{}};
  take(record, "reason", verdict.reason);
  take(record, "verified", verdict.verified);
  take(record, "reference", verdict.reference);
  take(record, "excused", verdict.excuse);
  bool is_launch_skipped = false;
  take(record, "launch_skipped", is_launch_skipped);
  verdict.skip_cause = is_launch_skipped ? SkipCause::launch_prevented : SkipCause::not_applicable;
  take(record, "approximated", verdict.approximated);
  take(record, "context", verdict.context);
  with(record, "error", [&](const Read& error) { add_error(verdict, error); });
  with(record, "printed", [&](const Read& printed) { verdict.printed = read_printed(printed); });
  take_list(record, "outputs", verdict.outputs, read_output);
  take_list(record, "diagnostics", verdict.diagnostics, read_diagnostic);
  take(record, "different_errors", verdict.stored->different_errors);
  take(record, "different_warnings", verdict.stored->different_warnings);
  if (record.contains("warnings_identity")) {
    take(record, "warnings_identity", verdict.stored->warnings_identity.emplace());
  }
  return verdict;
}

/// In the order in which the case's name ends with them.
std::vector<AxisValue> read_parameters(const Read& record, const std::string& case_name) {
  std::multimap<std::size_t, AxisValue> placed;
  for (const auto& [axis, value] : record.get<std::map<std::string, std::string>>()) {
    placed.insert({case_name.rfind(fmt::format("+{}={}", axis, value)), {axis, value}});
  }
  std::vector<AxisValue> parameters;
  std::string ending;
  for (const auto& [place, parameter] : placed) {
    parameters.push_back(parameter);
    ending += fmt::format("+{}={}", parameter.axis, parameter.value);
  }
  if (!case_name.ends_with(ending)) {
    throw Error("they are not those of the case's name");
  }
  return parameters;
}

}  // namespace

ResultKey read_key(const Read& record) {
  ResultKey key{need<std::string>(record, "case"),   need<std::string>(record, "toolkit"),
                need<std::string>(record, "driver"), need<std::string>(record, "device"),
                need<std::string>(record, "arch"),   need<Route>(record, "route")};
  take(record, "option_set", key.option_set);
  return key;
}

Result read_result(const Read& record) {
  Result result{.key = read_key(record), .verdict = read_verdict(record)};
  take(record, "depth", result.depth);
  take(record, "case_hash", result.case_hash);
  take(record, "repeat", result.repeat);
  take_list(record, "artifacts", result.artifacts, read_kept_path);
  take_list(record, "sources", result.sources, read_kept_path);
  take_list(record, "buffers", result.buffers, read_kept_path);
  take(record, "reference_toolkit", result.reference_toolkit);
  if (!result.reference_toolkit.empty() && !record.contains("reference") &&
      result.verdict.verified == Verified::run) {
    result.verdict.reference = Reference::toolkit;
  }
  take(record, "headers", result.headers);
  take(record, "known_bug", result.known_bug);
  take(record, "same_code_as", result.same_code_as);
  with(record, "parameters", [&](const Read& parameters) {
    result.parameters = read_parameters(parameters, result.key.case_name);
  });
  with(record, "seeds", [&](const Read& seeds) {
    for (const auto& [name, seed] : seeds.get<std::map<std::string, std::string>>()) {
      result.seeds[name] = parse_numeral(ScalarType::u64, seed);
    }
  });
  with(record, "passing_code", [&](const Read& code) {
    result.passing_code = {need<std::string>(code, "toolkit"), read_kept_path(code.at("path"))};
  });
  take_list(record, "reruns", result.reruns, [](const Read& rerun) {
    return Rerun{need<Status>(rerun, "status"), need<std::string>(rerun, "reason"),
                 need<bool>(rerun, "differs")};
  });
  take(record, "known", result.known);
  take(record, "stale", result.stale);
  take(record, "as_in_baseline", result.is_as_in_baseline);
  return result;
}

}  // namespace kerndiff::records
