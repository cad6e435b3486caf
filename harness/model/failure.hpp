#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/assertions.hpp"
#include "harness/model/case.hpp"
#include "harness/support/ending.hpp"

namespace kerndiff {

enum class Stage { compile, link, load, launch, execute };

constexpr auto names_of(Stage /*tag*/) {
  return std::to_array<std::string_view>({"compile", "link", "load", "launch", "execute"});
}

enum class Severity { error, warning };

constexpr auto names_of(Severity /*tag*/) {
  return std::to_array<std::string_view>({"error", "warning"});
}

/// Who raised a diagnostic. `nvvm` is inside NVRTC and nvJitLink too, and `ptxas` inside those and
/// the driver.
enum class Tool { front_end, nvvm, ptxas, nvjitlink, driver, kerndiff };

constexpr auto names_of(Tool /*tag*/) {
  return std::to_array<std::string_view>(
      {"front-end", "nvvm", "ptxas", "nvjitlink", "driver", "kerndiff"});
}

/// One error or warning of a log, with its repeats. Its strings are short and safe to show.
struct Diagnostic {
  Stage stage = Stage::compile;
  ErrorClass error_class = ErrorClass::compile;
  Severity severity = Severity::error;
  Tool tool = Tool::front_end;
  /// The tool's own, such as "177-D". Most have none.
  std::string code;
  /// Where it was first said: empty and 0 if the tool gave no place. A line without a file is one
  /// of the PTX.
  std::string file;
  std::uint64_t line = 0;
  /// Without place and severity.
  std::string message;
  /// With them, as the tool put it.
  std::string text;
  /// How often the message stands in the log, at whatever place.
  std::uint64_t count = 1;
  bool is_in_toolkit_header = false;
  /// Whether the tool calls it an error of its own.
  bool is_internal = false;
};

/// What stopped a kernel on its way through the compiler and the device.
struct Failure {
  enum class Kind {
    /// The compiler or the driver said no in an orderly way. Only this kind can be expected.
    reported,
    crash,
    timeout,
    /// It cannot be tried here: the toolkit lacks the arch, say, or the device the code.
    not_applicable,
    /// The emulator lacks something that the kernel needs.
    unsupported,
  };

  Kind kind = Kind::reported;
  Stage stage = Stage::compile;
  ErrorClass error_class = ErrorClass::compile;
  /// The library's status. For a crash it is what a shell would show: the exit status, or 128 plus
  /// the signal.
  int code = 0;
  /// The code in words, such as "CUDA_ERROR_ILLEGAL_ADDRESS" or "SIGSEGV".
  std::string code_name;
  /// The root cause, in one line.
  std::string message;
  /// How often it was said; for a device fault, by how many threads.
  std::uint64_t count = 1;
  /// The other errors, in order.
  std::vector<std::string> further_messages;
  /// The root cause as data, where a log gave one.
  std::optional<Diagnostic> cause;
  /// The assert that the first thread failed, where the driver named one.
  std::optional<FailedAssertion> assertion;
  /// The position of the step that it stopped, where that is known.
  std::optional<std::size_t> step;
};

/// The crash or timeout of `subject`, such as "the compiler", whose last words may be empty.
Failure failure_of(const Ending& ending, Stage stage, std::string_view subject,
                   std::string_view last_words);

/// Whether a process died of a signal that is sent to end it, rather than of a crash of its own.
bool is_killed(const Failure& failure);

}  // namespace kerndiff
