#include "harness/judge/asserting.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "harness/case/source.hpp"
#include "harness/support/text.hpp"

namespace kerndiff {
namespace {

/// Whether an assert of the case's own sources starts after line `first`, up to line `last`.
bool starts_another(const Case& test_case, const std::string& file, std::uint64_t first,
                    std::uint64_t last) {
  for (const Source& source : sources_of(test_case)) {
    const std::vector<std::string_view> lines = split(source.text, '\n');
    for (std::uint64_t index = first;
         source.path.filename() == file && index < std::min<std::uint64_t>(last, lines.size());
         ++index) {
      if (lines[index].find("assert") != std::string_view::npos) {
        return true;
      }
    }
  }
  return false;
}

/// Of an assert that spans lines, g++ gives the first and NVRTC the last.
bool is_same(const Case& test_case, const FailedAssertion& device, const FailedAssertion& host) {
  return device.file == host.file &&
         replaced(device.expression, " ", "") == replaced(host.expression, " ", "") &&
         (device.line == host.line ||
          (host.line < device.line &&
           !starts_another(test_case, host.file, host.line, device.line)));
}

std::string place_of(const FailedAssertion& assertion) {
  return fmt::format("`{}` ({}:{})", assertion.expression, assertion.file, assertion.line);
}

}  // namespace

std::string contradiction(const Case& test_case, const Assertions& device, const Assertions& host) {
  if (device.failed.empty() || host.failed.empty()) {
    return {};
  }
  bool shares_one = false;
  for (const FailedAssertion& assertion : device.failed) {
    std::uint64_t on_host = 0;
    for (const FailedAssertion& other : host.failed) {
      on_host += is_same(test_case, assertion, other) ? other.threads : 0;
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
