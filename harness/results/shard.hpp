#pragma once

#include <string>
#include <string_view>

#include "harness/support/text.hpp"

namespace kerndiff {

inline constexpr unsigned most_shards = 100'000;

/// One of the parts that a plan is split into.
struct Shard {
  /// From 1.
  unsigned index = 1;
  unsigned count = 1;

  bool operator==(const Shard&) const = default;

  /// It goes by the name alone, so a case stays in its shard when others come and go.
  bool holds(std::string_view case_name) const {
    return short_digest(case_name) % count == index - 1;
  }

  std::string text() const { return std::to_string(index) + "/" + std::to_string(count); }
};

}  // namespace kerndiff
