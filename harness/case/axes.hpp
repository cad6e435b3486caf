#pragma once

// A manifest's `axes` and `when`: one manifest that stands for many cases.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/case/overlay.hpp"
#include "harness/model/case.hpp"

namespace kerndiff {

inline constexpr std::size_t axis_limit = 8;
inline constexpr std::size_t combination_limit = 1024;
inline constexpr std::size_t rule_limit = 256;

/// One value of each axis, and what follows from it.
struct Combination {
  /// The manifest under the `when` rules that apply.
  Overlay manifest;
  std::vector<AxisValue> parameters;
  /// The macros and options of its values.
  std::vector<std::string> options;
  /// By their spelling in an argument: "$REAL".
  std::map<std::string, ScalarType> types;
  /// An axis that defines a macro, if there is one.
  std::optional<JsonField> macro_axis;
};

using ReadOptions = std::vector<std::string> (*)(const JsonField&);

/// In the manifest's order, with the last axis changing fastest. Without axes there is just one.
std::vector<Combination> read_combinations(const JsonField& root, ReadOptions read_options);

/// What the parameters add to a case's name: "+REAL=f32+build=debug".
std::string name_suffix(const std::vector<AxisValue>& parameters);

}  // namespace kerndiff
