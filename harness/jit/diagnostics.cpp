#include "harness/jit/diagnostics.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <utility>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t message_limit = 1000;

std::string tamed(std::string_view text) {
  return shortened(without_controls(shortened(text, message_limit)), message_limit);
}

ErrorClass class_of(Stage stage) {
  return stage == Stage::compile ? ErrorClass::compile
         : stage == Stage::link  ? ErrorClass::link
                                 : ErrorClass::load;
}

}  // namespace

void LogReader::begin(Stage stage, Tool tool) {
  stage_ = stage;
  tool_ = tool;
  first_trailer_.reset();
  first_unmarked_.reset();
}

Diagnostic LogReader::make(const LogLine& parsed, std::string_view text) const {
  // What nvJitLink's compilers refuse is no fault of linking, and the driver's only stage is load.
  const bool is_compiler = parsed.tool && parsed.tool != Tool::nvjitlink && stage_ != Stage::load;
  const Stage stage = parsed.is_about_linking ? Stage::link : is_compiler ? Stage::compile : stage_;
  return {.stage = stage_ == Stage::load ? stage_ : stage,
          .error_class = class_of(stage_ == Stage::load ? stage_ : stage),
          .severity = parsed.kind == LogLine::Kind::warning ? Severity::warning : Severity::error,
          .tool = parsed.tool.value_or(tool_),
          .code = tamed(parsed.code),
          .file = tamed(parsed.file),
          .line = parsed.line,
          .message = tamed(parsed.message),
          .text = tamed(trim(text)),
          .is_internal = parsed.is_internal};
}

bool LogReader::admit(Severity severity, std::string_view message) {
  std::vector<Diagnostic>& list = severity == Severity::error ? errors_ : warnings_;
  std::pair key{severity, std::string(message)};
  if (const auto known = positions_.find(key); known != positions_.end()) {
    ++list[known->second].count;
    return false;
  }
  return list.size() < diagnostic_limit && positions_.emplace(std::move(key), list.size()).second;
}

void LogReader::add(Diagnostic diagnostic) {
  diagnostic.message = tamed(diagnostic.message);
  diagnostic.text = tamed(diagnostic.text);
  if (admit(diagnostic.severity, diagnostic.message)) {
    (diagnostic.severity == Severity::error ? errors_ : warnings_).push_back(std::move(diagnostic));
  }
}

void LogReader::close_verifier_report(std::string_view detail) {
  static const RE2 subject(R"(^: +(Function|Global Variable) `([^']*)')", RE2::Latin1);
  Diagnostic report = *std::exchange(verifier_report_, std::nullopt);
  if (!detail.empty()) {
    std::string kind;
    std::string name;
    const bool is_placed = RE2::PartialMatch(report.message, subject, &kind, &name);
    report.message = fmt::format("{}{}", detail, is_placed ? fmt::format(" (in '{}')", name) : "");
    report.text = fmt::format("{}: {}", name_of(report.severity), report.message);
  }
  add(std::move(report));
}

void LogReader::read(std::string_view line) {
  if (verifier_report_) {
    if (line.starts_with("  context:")) {
      return;
    }
    close_verifier_report(line.starts_with(' ') ? trim(line) : "");
  }
  const LogLine parsed = parse_log_line(line);
  switch (parsed.kind) {
    case LogLine::Kind::chatter:
      break;
    case LogLine::Kind::trailer:
    case LogLine::Kind::unmarked:
      if (auto& first = parsed.kind == LogLine::Kind::trailer ? first_trailer_ : first_unmarked_;
          !first) {
        first = make(parsed, line);
      }
      break;
    case LogLine::Kind::warning:
    case LogLine::Kind::error: {
      const bool is_error = parsed.kind == LogLine::Kind::error;
      if (parsed.message.starts_with(": ")) {
        verifier_report_ = make(parsed, line);
      } else if (admit(is_error ? Severity::error : Severity::warning, parsed.message)) {
        (is_error ? errors_ : warnings_).push_back(make(parsed, line));
      }
      break;
    }
  }
}

void LogReader::end(bool failed) {
  if (verifier_report_) {
    close_verifier_report("");
  }
  if (errors_.empty() && failed && first_unmarked_) {
    add(*first_unmarked_);
  }
  if (errors_.empty() && first_trailer_) {
    add(*first_trailer_);
  }
}

std::vector<Diagnostic> LogReader::diagnostics() const {
  std::vector<Diagnostic> all = errors_;
  all.insert(all.end(), warnings_.begin(), warnings_.end());
  return all;
}

std::vector<Diagnostic> read_log(std::string_view log, Stage stage, Tool tool, bool failed) {
  LogReader reader;
  reader.begin(stage, tool);
  for (const std::string_view line : split(log, '\n')) {
    reader.read(line);
  }
  reader.end(failed);
  return reader.diagnostics();
}

void adopt_errors(Failure& failure, std::span<const Diagnostic> diagnostics) {
  if (diagnostics.empty() || diagnostics[0].severity != Severity::error) {
    return;
  }
  const Diagnostic& cause = failure.cause.emplace(diagnostics[0]);
  failure.stage = cause.stage;
  failure.error_class = cause.error_class;
  // A linker's place and severity add nothing to its message.
  failure.message = cause.stage == Stage::link ? cause.message : cause.text;
  failure.count = cause.count;
  failure.further_messages.clear();
  for (const Diagnostic& other : diagnostics.subspan(1)) {
    if (other.severity == Severity::error) {
      failure.further_messages.push_back(other.text);
    }
  }
}

Failure with_driver_log_read(Failure failure) {
  if (failure.kind != Failure::Kind::reported || failure.stage != Stage::load) {
    return failure;
  }
  // The emulator gives its message in its log as well.
  std::vector<std::string> lines = failure.further_messages;
  if (lines.empty() || lines[0] != failure.message) {
    lines.insert(lines.begin(), failure.message);
  }
  adopt_errors(failure, read_log(join(lines, "\n"), Stage::load, Tool::driver, true));
  std::erase(lines, failure.message);
  failure.further_messages = std::move(lines);
  return failure;
}

}  // namespace kerndiff
