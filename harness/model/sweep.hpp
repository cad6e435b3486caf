#pragma once

// A case that applies one function to many inputs. Its kernel is generated, and its inputs depend
// on the run's depth.

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/model/scalar.hpp"
#include "harness/support/version.hpp"

namespace kerndiff {

inline constexpr std::size_t most_operands = 4;
inline constexpr std::size_t most_outputs = 4;

/// The values of a type from `first` up to `last`. For floats, -0 comes before +0.
struct ValueRange {
  Bits first = 0;
  Bits last = 0;
};

struct Operand {
  std::string name;
  ScalarType type = ScalarType::f32;
  /// For an integer, the only values that it takes. For a float, where a share of the sample lies.
  std::optional<ValueRange> range;
};

/// An expression over the operands, not yet parsed.
struct Formula {
  std::string text;
  /// "FILE: KEY", for errors.
  std::string place;
};

/// What a result is held to over some of the inputs.
struct Bound {
  enum class Kind {
    /// Steps from the correctly rounded value.
    ulp,
    absolute,
    relative,
    /// The error is only measured.
    none,
    /// The result may be anything, and is left out of every figure.
    undefined,
  };

  Kind kind = Kind::ulp;
  Formula limit;
  /// Empty if it holds for all inputs.
  Formula where;
  /// Whether NaNs, infinities and the sign of zero must be right.
  bool checks_special_values = true;
  /// The first release that it holds for, and of the first that it does not. Either
  /// may be empty.
  Version from;
  Version before;

  bool holds_for(const Version& release) const {
    return release >= from && (before.empty() || release < before);
  }
};

constexpr auto names_of(Bound::Kind /*tag*/) {
  return std::to_array<std::string_view>({"ulp", "abs", "rel", "none", "undefined"});
}

enum class Direction { nearest, toward_zero, up, down };

constexpr auto names_of(Direction /*tag*/) {
  return std::to_array<std::string_view>({"rn", "rz", "ru", "rd"});
}

struct SweepOutput {
  std::string name;
  ScalarType type = ScalarType::f32;
  Formula reference;
  Direction rounding = Direction::nearest;
  /// The first that holds for an input decides. Where none does, the error is only measured.
  std::vector<Bound> bounds;
};

/// What becomes of f32 subnormals, as operands and as results.
enum class Subnormals { kept, either, flushed };

constexpr auto names_of(Subnormals /*tag*/) {
  return std::to_array<std::string_view>({"kept", "either", "flushed"});
}

/// One value for each operand.
using Tuple = std::vector<Bits>;

struct Sweep {
  /// What the kernel's source starts with.
  std::string prelude;
  /// Sets each output from the operands.
  std::string statement;
  std::vector<Operand> operands;
  std::vector<SweepOutput> outputs;
  Subnormals subnormals = Subnormals::kept;
  /// Whether the operands are written into the source, rather than read at run time.
  bool is_constant = false;
  /// Whether a quick run takes it without being asked by name.
  bool is_quick = true;
  /// Whether its exact reference is so slow that it gets a smaller sample.
  bool is_slow = false;
  /// The first release that has the function, or empty.
  Version from;
  /// Inputs that are known to be hard.
  std::vector<Tuple> hard;
  /// If not empty, these are the only inputs: for each entry, one range for each operand.
  std::vector<std::vector<ValueRange>> replay;
};

}  // namespace kerndiff
