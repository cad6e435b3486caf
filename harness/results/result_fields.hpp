#pragma once

// One result in results.json.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>
#include <string>
#include <vector>

#include "harness/judge/fault.hpp"
#include "harness/model/identity.hpp"
#include "harness/results/output_fields.hpp"

namespace kerndiff::records {

/// Of errors, and again of warnings.
inline constexpr std::size_t diagnostics_listed = 16;

inline constexpr WrittenAs as_printable{[](const std::string& text) { return printable(text); }};

/// Reports open such a path and merges write to it, so it must stay inside the folder.
inline constexpr Conversion as_kept_path{
    [](const std::string& path) { return path; },
    [](const Json& text) {
      const Path path = Path(text.get<std::string>()).lexically_normal();
      if (path.empty() || path.is_absolute() || *path.begin() == "..") {
        throw Error("{} is not inside the folder", shortened(text.dump(), 80));
      }
      return text.get<std::string>();
    }};

template <class Io>
void fields(Io& io, Of<Io, ResultKey>& key) {
  io.required("case", key.case_name);
  io.required("toolkit", key.toolkit);
  io.required("driver", key.driver);
  io.required("device", key.device);
  io.required("arch", key.arch);
  io.required("route", key.route);
  io("option_set", key.option_set);
  io.or_null("driver_version", key.driver_version);
}

template <class Io>
void fields(Io& io, Of<Io, Diagnostic>& diagnostic) {
  io("severity", diagnostic.severity);
  io("in_toolkit_header", diagnostic.is_in_toolkit_header);
  io("stage", diagnostic.stage);
  io("class", diagnostic.error_class);
  io("tool", diagnostic.tool);
  io.or_null("code", diagnostic.code);
  io.or_null("file", diagnostic.file);
  io.or_null("line", diagnostic.line);
  io("message", diagnostic.message);
  io("count", diagnostic.count);
  io("prefix", diagnostic.text, WrittenAs{[&](const std::string& text) {
       // The two may have been cut short at different places.
       const std::size_t start = text.find(diagnostic.message.substr(0, 40));
       return text.substr(0, start == std::string::npos ? 0 : start);
     }});
  if constexpr (Io::is_reading) {
    diagnostic.text += diagnostic.message;
  }
}

inline constexpr WrittenAs first_diagnostics{[](const std::vector<Diagnostic>& all) {
  std::vector<Diagnostic> listed;
  std::map<Severity, std::size_t> counts;
  for (const Diagnostic& diagnostic : all) {
    if (++counts[diagnostic.severity] <= diagnostics_listed) {
      listed.push_back(diagnostic);
    }
  }
  return listed;
}};

inline Failure::Kind kind_behind(Status status) {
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

template <class Io>
void error_fields(Io& io, Of<Io, Failure>& failure, Of<Io, Verdict>& verdict, LogFacts& facts) {
  io("stage", failure.stage);
  io("class", failure.error_class);
  io("code", failure.code);
  io("code_name", failure.code_name);
  io("message", failure.message);
  io("count", failure.count);
  io("identity", facts.error_identity);
  io("on_host_too", verdict.is_on_host_too);
  io("further", failure.further_messages, WrittenAs{[&](std::vector<std::string> messages) {
       // Those of a compile are among the diagnostics.
       const std::size_t most = failure.stage == Stage::execute ? diagnostics_listed : 0;
       messages.resize(std::min(messages.size(), most));
       return messages;
     }});
  if constexpr (Io::is_reading) {
    failure.kind = kind_behind(verdict.status);
  }
}

template <class Io>
void fields(Io& io, Of<Io, PrintedLine>& line) {
  io.required("text", line.text);
  io.required("count", line.count);
}

template <class Io>
void fields(Io& io, Of<Io, WrongLine>& line) {
  io.required("text", line.text);
  io.required("got", line.got);
  io.required("want", line.want);
}

template <class Io>
void fields(Io& io, Of<Io, Printed>& printed) {
  io("count", printed.line_count);
  io("lines", printed.lines);
  io("checked", printed.is_checked);
  io("wrong", printed.is_wrong);
  io("mismatches", printed.wrong_lines);
  io.or_null("digest", printed.digest);
  if constexpr (Io::is_reading) {
    printed.is_wrong = io.has("wrong") ? printed.is_wrong : !printed.wrong_lines.empty();
  }
}

template <class Io>
void fields(Io& io, Of<Io, Rerun>& rerun) {
  io.required("status", rerun.status);
  io.required("reason", rerun.reason, as_printable);
  io.required("differs", rerun.differs);
}

template <class Io>
void fields(Io& io, Of<Io, PassingCode>& code) {
  io.required("toolkit", code.toolkit);
  io.required("path", code.path, as_kept_path);
}

/// An object, whose keys are put back in the order in which the case's name ends with them.
inline auto as_parameters_of(const std::string& case_name) {
  const auto write = [](const std::vector<AxisValue>& parameters) {
    OrderedJson object = OrderedJson::object();
    for (const auto& [axis, value] : parameters) {
      object[axis] = value;
    }
    return object;
  };
  const auto read = [&](const Json& object) {
    const auto part = [](const AxisValue& one) { return '+' + one.axis + '=' + one.value; };
    std::vector<AxisValue> parameters;
    for (const auto& [axis, value] : object.get<std::map<std::string, std::string>>()) {
      parameters.push_back({axis, value});
    }
    std::ranges::sort(parameters, {},
                      [&](const AxisValue& one) { return case_name.rfind(part(one)); });
    std::string ending;
    for (const AxisValue& parameter : parameters) {
      ending += part(parameter);
    }
    if (!case_name.ends_with(ending)) {
      throw Error("they are not those of the case's name");
    }
    return parameters;
  };
  return Conversion{write, read};
}

/// Seeds are strings, since JSON loses large integers.
inline constexpr Conversion as_seeds{
    [](const std::map<std::string, std::uint64_t>& seeds) {
      std::map<std::string, std::string> texts;
      for (const auto& [name, seed] : seeds) {
        texts[name] = std::to_string(seed);
      }
      return texts;
    },
    [](const Json& texts) {
      std::map<std::string, std::uint64_t> seeds;
      for (const auto& [name, text] : texts.get<std::map<std::string, std::string>>()) {
        seeds[name] = parse_numeral(ScalarType::u64, text);
      }
      return seeds;
    }};

/// A count has no decimal point.
inline OrderedJson as_number(double value) {
  const bool is_whole = value == std::trunc(value) && std::abs(value) < 0x1p53;
  return is_whole ? OrderedJson(static_cast<std::int64_t>(value)) : OrderedJson(value);
}

/// Numbers by name. A name that only a later release knows is passed over.
inline constexpr Conversion as_named_numbers{
    [](const std::map<Measure, double>& values) {
      OrderedJson object = OrderedJson::object();
      for (const auto& [measure, value] : values) {
        object[std::string(name_of(measure))] = as_number(value);
      }
      return object;
    },
    [](const Json& object) {
      std::map<Measure, double> values;
      for (const auto& [name, value] : object.get<std::map<std::string, double>>()) {
        if (const std::optional<Measure> measure = from_name<Measure>(name)) {
          values[*measure] = value;
        }
      }
      return values;
    }};

template <class Io>
void fields(Io& io, Of<Io, Measurements>& measurements) {
  io("measurements", measurements.values, as_named_numbers);
  std::vector repeated(measurements.repeated.begin(), measurements.repeated.end());
  io.unless_empty("measured_again", repeated);
  if constexpr (Io::is_reading) {
    measurements.repeated = {repeated.begin(), repeated.end()};
  }
}

template <class Io>
void fields(Io& io, Of<Io, Coverage>& coverage) {
  io.required("instructions", coverage.instructions);
  io.required("executed", coverage.executed);
  io.unless_empty("lines_never_run", coverage.lines_never_run);
}

inline LogFacts log_facts_of(const Verdict& verdict) {
  const auto count = [&](Severity severity) -> std::size_t {
    return std::ranges::count(verdict.diagnostics, severity, &Diagnostic::severity);
  };
  const std::string warnings = warnings_identity(verdict);
  return {error_identity(verdict), warnings.empty() ? std::nullopt : std::optional(warnings),
          verdict.stored ? verdict.stored->different_errors : count(Severity::error),
          verdict.stored ? verdict.stored->different_warnings : count(Severity::warning)};
}

/// Sets what a result tells by the keys that it has, rather than by their values.
inline void complete_verdict(const Reader& reader, LogFacts facts, Result& result) {
  Verdict& verdict = result.verdict;
  if (reader.has("warnings_identity") && !facts.warnings_identity) {
    facts.warnings_identity = "";
  }
  verdict.stored = std::move(facts);
  if (!result.reference_toolkit.empty() && !reader.has("reference") &&
      verdict.verified == Verified::run) {
    verdict.reference = Reference::toolkit;
  }
}

template <class Io>
void fields(Io& io, Of<Io, Result>& result) {
  auto& verdict = result.verdict;
  LogFacts facts = Io::is_reading ? LogFacts{} : log_facts_of(verdict);
  fields(io, result.key);
  io("depth", result.depth);
  io("case_hash", result.case_hash);
  io.required("status", verdict.status);
  io("reason", verdict.reason, as_printable);
  io("verified", verdict.verified);
  io("reference", verdict.reference);
  io("excused", verdict.excuse);
  io("approximated", verdict.approximated);
  io.or_null("known", result.known);
  io("error", verdict.error,
     [&](Io& error, auto& failure) { error_fields(error, failure, verdict, facts); });
  io("outputs", verdict.outputs);
  io("repeat", result.repeat);
  io("artifacts", result.artifacts, as_kept_path);
  io.or_null("same_code_as", result.same_code_as);
  io("parameters", result.parameters, as_parameters_of(result.key.case_name));
  io("context", verdict.context);
  io.unless_empty("step", verdict.step);
  io("printed", verdict.printed);
  io.derived("signature", [&] {
    return is_failure(verdict.status) ? std::optional(signature_of(verdict)) : std::nullopt;
  });
  io.derived("unexpected", [&] { return result.is_unexpected(); });
  io.derived("flaky", [&] { return result.is_flaky(); });
  io("reruns", result.reruns);
  io.or_null("stale", result.stale);
  io("as_in_baseline", result.is_as_in_baseline);
  io("sources", result.sources, as_kept_path);
  io("passing_code", result.passing_code);
  io("seeds", result.seeds, as_seeds);
  io.unless_empty("reference_toolkit", result.reference_toolkit);
  bool is_launch_skipped = verdict.skip_cause == SkipCause::launch_prevented;
  io.unless_empty("launch_skipped", is_launch_skipped);
  bool has_same_code = verdict.skip_cause == SkipCause::same_code;
  io.unless_empty("code_unchanged", has_same_code);
  fields(io, result.measurements);
  io.or_null("ptx_digest", result.ptx_digest);
  io.or_null("code_digest", result.code_digest);
  io("coverage", result.coverage);
  io.unless_empty("headers", result.headers);
  io.unless_empty("known_bug", result.known_bug);
  io.unless_empty("buffers", result.buffers, as_kept_path);
  io("diagnostics", verdict.diagnostics, first_diagnostics);
  io("different_errors", facts.different_errors);
  io("different_warnings", facts.different_warnings);
  io("warnings_identity", facts.warnings_identity);
  if constexpr (Io::is_reading) {
    verdict.skip_cause = is_launch_skipped ? SkipCause::launch_prevented
                         : has_same_code   ? SkipCause::same_code
                                           : SkipCause::not_applicable;
    complete_verdict(io, std::move(facts), result);
  }
}

}  // namespace kerndiff::records
