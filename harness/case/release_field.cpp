#include "harness/case/release_field.hpp"

#include <fmt/core.h>

#include "harness/support/text.hpp"

namespace kerndiff {

Version read_release(const std::optional<JsonField>& field) {
  if (!field) {
    return {};
  }
  const std::optional<Version> release = Version::parse(field->text());
  if (!release) {
    field->fail(
        fmt::format("'{}' is not a release such as 12.8 or 12.8.61", shortened(field->text(), 40)));
  }
  return *release;
}

}  // namespace kerndiff
