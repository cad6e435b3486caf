#include "harness/results/scope.hpp"

#include <algorithm>

#include "harness/case/suite.hpp"

namespace kerndiff {
namespace {

bool takes(const std::vector<std::string>& patterns, const std::string& name) {
  return patterns.empty() ||
         std::ranges::any_of(patterns, [&](const std::string& one) { return matches(one, name); });
}

bool takes(const std::vector<ReleaseRange>& ranges, std::string_view text) {
  if (ranges.empty()) {
    return true;
  }
  const std::optional<Version> release = Version::parse(text);
  return release &&
         std::ranges::any_of(ranges, [&](const ReleaseRange& one) { return one.holds(*release); });
}

template <class Value>
bool takes(const std::vector<Value>& values, Value value) {
  return values.empty() || std::ranges::count(values, value) > 0;
}

}  // namespace

std::optional<ReleaseRange> ReleaseRange::parse(std::string_view text) {
  const std::size_t dots = text.find("..");
  const auto end = [&](std::string_view part) {
    return part.empty() && dots != std::string_view::npos ? Version{} : Version::parse(part);
  };
  const std::optional<Version> first = end(text.substr(0, dots));
  const std::optional<Version> last =
      dots == std::string_view::npos ? first : end(text.substr(dots + 2));
  if (!first || !last || (*last < *first && !first->starts_with(*last))) {
    return std::nullopt;
  }
  return ReleaseRange{*first, *last};
}

bool ReleaseRange::holds(const Version& release) const {
  return first <= release && (release <= last || release.starts_with(last));
}

std::string ReleaseRange::text() const {
  return first == last && !first.parts.empty() ? first.text() : first.text() + ".." + last.text();
}

bool Scope::covers(const ResultKey& key, Depth depth, std::string_view driver_release) const {
  return takes(routes, key.route) && takes(depths, depth) && takes(cases, key.case_name) &&
         takes(archs, key.arch) && takes(option_sets, key.option_set) &&
         takes(drivers, key.driver) && takes(devices, key.device) && takes(toolkits, key.toolkit) &&
         takes(driver_releases, driver_release) && takes(driver_versions, key.driver_version);
}

}  // namespace kerndiff
