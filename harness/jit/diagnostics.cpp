#include "harness/jit/diagnostics.hpp"

#include <re2/re2.h>

#include <optional>

#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

constexpr std::size_t message_limit = 1000;
constexpr std::size_t further_limit = 100;

template <class... Captures>
bool matches(std::string_view line, const RE2& pattern, Captures*... captured) {
  return RE2::PartialMatch({line.data(), line.size()}, pattern, captured...);
}

/// Lines that only sum up others.
bool is_summary(std::string_view line) {
  static const RE2 summary(
      R"(^(\d+ (catastrophic )?errors? |Error limit reached|Compilation (terminated|aborted))"
      R"(|Remark: |ptxas fatal +: Ptx assembly aborted))",
      RE2::Latin1);
  return matches(line, summary);
}

/// What an error line says after its place and severity. Echoed source is indented, and so is
/// never taken for an error even if it holds the word.
std::optional<std::string> error_text(std::string_view line) {
  static const RE2 error(
      R"(^(?:\S.*?\(\d+\): |\S+:\d+:\d+: |nvrtc: |libnvvm : |ptxas (?:.*?; )?|LLVM |Command-line )?)"
      R"((?i:(?:catastrophic |internal )?error|fatal)(?: #[-\w]+)? *: *(.*))",
      RE2::Latin1);
  std::string text;
  return matches(line, error, &text) ? std::optional(text) : std::nullopt;
}

/// Newer NVVM states a fatal error with no severity word at all.
bool may_be_unmarked_error(std::string_view line) {
  static const RE2 something_else(R"(^(\s|$)|(?i:\b(warning|note|remark|info)\b[^:]*:))",
                                  RE2::Latin1);
  return !matches(line, something_else);
}

}  // namespace

Cause find_cause(std::string_view log, std::string_view printed) {
  Cause cause;
  std::optional<std::string> first_text;
  std::string_view unmarked;
  for (const std::string_view output : {log, printed}) {
    for (const std::string_view line : split(output, '\n')) {
      if (is_summary(line)) {
        continue;
      }
      const std::optional<std::string> text = error_text(line);
      if (!text) {
        unmarked = unmarked.empty() && may_be_unmarked_error(line) ? line : unmarked;
      } else if (!first_text) {
        first_text = text;
        cause.message = shortened(trim(line), message_limit);
      } else if (text == first_text) {
        ++cause.count;
      } else if (cause.further_messages.size() < further_limit) {
        cause.further_messages.push_back(shortened(trim(line), message_limit));
      }
    }
  }
  if (!first_text) {
    cause.message = shortened(trim(unmarked), message_limit);
  }
  return cause;
}

}  // namespace kerndiff
