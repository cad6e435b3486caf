#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace kerndiff {

/// Why a compile failed.
struct Cause {
  /// The first error. If no line is marked as one, the first line that is no warning or summary.
  /// Empty if the compiler said nothing.
  std::string message;
  /// How many lines give that same error, at whatever place.
  std::uint64_t count = 1;
  /// The next hundred other errors.
  std::vector<std::string> further_messages;
};

/// Reads a compiler's log, and then what it printed, which some releases use for fatal errors.
Cause find_cause(std::string_view log, std::string_view printed);

}  // namespace kerndiff
