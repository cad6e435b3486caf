#include "harness/support/version.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include <algorithm>
#include <charconv>

#include "harness/support/text.hpp"

namespace kerndiff {

std::optional<Version> Version::parse(std::string_view text) {
  Version version;
  for (const std::string_view part : split(text, '.')) {
    int number = -1;
    if (std::from_chars(part.begin(), part.end(), number).ptr != part.end() || number < 0) {
      return std::nullopt;
    }
    version.parts.push_back(number);
  }
  return version.parts.size() <= 3 ? std::optional(version) : std::nullopt;
}

std::string Version::text() const {
  return fmt::to_string(fmt::join(parts, "."));
}

bool Version::starts_with(const Version& prefix) const {
  return std::ranges::mismatch(parts, prefix.parts).in2 == prefix.parts.end();
}

std::string driver_version_in(const std::string& file) {
  static const RE2 versioned(R"(\.so\.(\d{3,4}\.\d{1,4}(?:\.\d{1,4})?)$)", RE2::Latin1);
  std::string version;
  RE2::PartialMatch(file, versioned, &version);
  return version;
}

}  // namespace kerndiff
