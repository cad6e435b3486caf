#pragma once

#include "harness/scaffold/draft.hpp"

namespace kerndiff {

/// The flags that override a guess, as they were given. One that is empty was not.
struct OverrideFlags {
  /// "X", "X,Y" or "X,Y,Z".
  std::string grid;
  std::string block;
  std::optional<std::uint32_t> shared_bytes;
  /// N, or NAME=N.
  std::vector<std::string> counts;
  /// NAME=VALUE, NAME=VALUE,VALUE..., NAME=LOW..HIGH or NAME=FILE.npy.
  std::vector<std::string> values;
  /// Names of kinds of inputs, with commas between them.
  std::string input_kinds;
};

/// Throws "FLAG: CAUSE".
Overrides read_overrides(const OverrideFlags& flags, const std::vector<Slot>& slots);

}  // namespace kerndiff
