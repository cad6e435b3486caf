#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/jit/log_line.hpp"
#include "harness/model/diagnostic_limit.hpp"
#include "harness/model/failure.hpp"

namespace kerndiff {

/// Turns logs into diagnostics, a line at a time and in bounded memory.
class LogReader {
 public:
  /// Starts on what one call of a library said. A line that does not show its own stage and tool
  /// gets these.
  void begin(Stage stage, Tool tool);
  void read(std::string_view line);
  /// Ends that call. If it failed and marked no line as an error, the likeliest line becomes one.
  void end(bool failed);

  /// Adds one that stands in no log.
  void add(Diagnostic diagnostic);

  bool has_error() const { return !errors_.empty(); }
  /// The root cause, the other errors, and then the warnings.
  std::vector<Diagnostic> diagnostics() const;

 private:
  Diagnostic make(const LogLine& parsed, std::string_view text) const;
  /// Counts it if it is a repeat. False if it is, or if there is no room for it.
  bool admit(Severity severity, std::string_view message);
  void close_verifier_report(std::string_view detail);

  Stage stage_ = Stage::compile;
  Tool tool_ = Tool::nvvm;
  std::vector<Diagnostic> errors_;
  std::vector<Diagnostic> warnings_;
  std::map<std::pair<Severity, std::string>, std::size_t> positions_;
  std::optional<Diagnostic> first_trailer_;
  std::optional<Diagnostic> first_unmarked_;
  /// The verifier says where in one line, and what is wrong in a later one.
  std::optional<Diagnostic> verifier_report_;
};

/// The same for a log in memory.
std::vector<Diagnostic> read_log(std::string_view log, Stage stage, Tool tool, bool failed);

/// Takes the failure's stage, class, messages and count from the errors, if there are any.
void adopt_errors(Failure& failure, std::span<const Diagnostic> diagnostics);

/// For code that a driver refused, with the lines of its log as the messages: puts the root cause
/// first. Any other failure comes back as it is.
Failure with_driver_log_read(Failure failure);

}  // namespace kerndiff
