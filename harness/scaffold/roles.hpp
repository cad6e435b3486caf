#pragma once

// What a parameter's name suggests that it is for.

#include "harness/scaffold/slot.hpp"

namespace kerndiff {

enum class Role { constant, stride, items, rows, size, unknown };

struct NameRule {
  /// As for `is_named`.
  const char* pattern;
  Role role;
  double value = 0;
};

/// Whether the RE2 pattern is in the name, once that is split into lower-case words.
bool is_named(const Slot& slot, const char* pattern);

NameRule rule_for(const Slot& slot);

}  // namespace kerndiff
