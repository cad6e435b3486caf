#pragma once

// The constructs that programs are made of, one row each. A row is defined for all its operands:
// its guards are part of its pattern.
//
// A pattern has holes in backticks. T is the type that was picked from the row's.
//
//   T, i32, bool...   a value of that type     int, narrow, real   one of any such type
//   0, 1...           that part again          ? a b c             one of these words
//   =T, =U, =W        the name of T, of its unsigned twin, and of that with at least 32 bits
//   =bits, =mask      T's width, and one less  =f                  "f" if T is f32
//   #1..7, #1..mask   a number in that range   #T, #divisor        a literal; one to divide by
//   constant          a value that the front end must work out
//
// Only in statements:
//
//   place, var        something to write to, and a plain variable. Its type is T
//   block             statements               body     the same, in a loop with the counter `i`
//   closed            ones that do not jump    uniform  a loop's, which all threads run together
//   trips             a bound that suits an array, and above every value of `i`
//   result            a value that the function may return

#include <span>
#include <vector>

#include "harness/fuzz/program.hpp"

namespace kerndiff {

/// Each program leaves out some of these, so that the rest meet more often.
enum class Feature {
  /// Never left out.
  basics,
  arithmetic,
  division,
  shifts,
  bit_intrinsics,
  products,
  simd,
  selection,
  floats,
  rounding_modes,
  small_floats,
  inline_ptx,
  templates,
  branches,
  loops,
  atomics,
  collectives,
  /// Only in the family of that name.
  libraries,
};

inline constexpr int feature_count = static_cast<int>(Feature::libraries) + 1;

/// Where a statement may stand.
enum class Placement { anywhere, in_loop, in_function, in_kernel, converged };

struct Production {
  Feature feature;
  /// Rows that a compiler treats alike share a name.
  std::string_view construct;
  TypeSet types;
  std::string_view pattern;
  Placement placement = Placement::anywhere;
};

/// Each is converted to T.
std::span<const Production> value_productions();

std::span<const Production> statement_productions();

/// The aliases, headers and functions that patterns use.
const std::vector<Definition>& program_library();

}  // namespace kerndiff
