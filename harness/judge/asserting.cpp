#include "harness/judge/asserting.hpp"

#include <fmt/core.h>
#include <re2/re2.h>

#include <algorithm>

#include "harness/case/source.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// Whether a bracket that opens in line `first` is still open at the start of line `last`.
bool spans(std::string_view text, std::uint64_t first, std::uint64_t last) {
  const std::vector<std::string_view> lines = split(text, '\n');
  if (first == 0 || last > lines.size()) {
    return false;
  }
  // What a string or a comment holds is no bracket.
  static const RE2 aside(R"re("(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])'|//.*|/\*.*?\*/)re", RE2::Latin1);
  std::size_t depth = 0;
  for (std::uint64_t number = first; number < last; ++number) {
    std::string line(lines[number - 1]);
    RE2::GlobalReplace(&line, aside, "");
    for (const char character : line) {
      depth += character == '(' ? 1 : 0;
      depth -= character == ')' && depth > 0 ? 1 : 0;
      if (depth == 0 && number > first) {
        return false;
      }
    }
    if (depth == 0) {
      return false;
    }
  }
  return true;
}

/// The place decides, since NVRTC expands the macros in an expression and g++ does not. Of an
/// assert that spans lines, g++ gives the first and NVRTC the last.
bool is_same(std::span<const Source> sources, const FailedAssertion& device,
             const FailedAssertion& host) {
  if (device.file != host.file || device.line <= host.line) {
    return device.file == host.file && device.line == host.line;
  }
  const auto source = std::ranges::find(
      sources, host.file, [](const Source& one) { return one.path.filename().string(); });
  // A header is not at hand to show otherwise.
  return source == sources.end() || spans(source->text, host.line, device.line);
}

std::string place_of(const FailedAssertion& assertion) {
  return fmt::format("`{}` ({}:{})", assertion.expression, assertion.file, assertion.line);
}

}  // namespace

std::string contradiction(const Case& test_case, const Assertions& device, const Assertions& host) {
  if (device.failed.empty() || host.failed.empty()) {
    return {};
  }
  const std::vector<Source> sources = test_case.program.sources;
  bool shares_one = false;
  for (const FailedAssertion& assertion : device.failed) {
    std::uint64_t on_host = 0;
    for (const FailedAssertion& other : host.failed) {
      on_host += is_same(sources, assertion, other) ? other.threads : 0;
    }
    shares_one |= on_host > 0;
    if (host.is_complete && on_host > 0 && assertion.threads > on_host) {
      return fmt::format("fails {} in only {}", place_of(assertion), counted(on_host, "thread"));
    }
    if (host.is_complete && on_host == 0) {
      return fmt::format("never fails {}; it fails {}", place_of(assertion),
                         place_of(host.failed[0]));
    }
  }
  if (!shares_one && device.is_complete) {
    return "fails " + place_of(host.failed[0]);
  }
  if (host.is_complete &&
      (device.threads > host.threads || (device.is_complete && device.threads < host.threads))) {
    return "asserts in " + counted(host.threads, "thread");
  }
  return {};
}

}  // namespace kerndiff
