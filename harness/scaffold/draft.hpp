#pragma once

#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "harness/model/case.hpp"
#include "harness/scaffold/ptx_survey.hpp"
#include "harness/scaffold/slot.hpp"

namespace kerndiff {

using Dimensions = std::array<std::uint32_t, 3>;

/// Is told of each step before it is taken, such as "choosing the rules".
using StepListener = std::function<void(std::string_view)>;

enum class InputKind {
  /// Such as a program might really have.
  ordinary,
  /// The values at which arithmetic changes its behaviour.
  edges,
  /// The whole width of each type.
  wide,
  /// Floats that are small whole numbers, so that nothing is rounded.
  whole,
  /// Values that reach code which the other inputs leave out. There may be several such sets.
  branches,
};

constexpr auto names_of(InputKind /*tag*/) {
  return std::to_array<std::string_view>({"ordinary", "edges", "wide", "whole", "branches"});
}

/// What the user has said about one argument. None of it is second-guessed.
struct ArgumentOverride {
  decltype(BufferSpec::input) input;
  /// In elements, or 0.
  std::size_t count = 0;
  /// Where `input` is from, with the shape of its array.
  Path file;
  std::vector<std::size_t> shape;

  bool has_input() const { return !std::holds_alternative<std::monostate>(input); }
};

struct Overrides {
  std::optional<Dimensions> grid;
  std::optional<Dimensions> block;
  std::optional<std::uint32_t> shared_bytes;
  /// For the kernel's first size, or without one for the number of threads.
  std::optional<std::uint64_t> count;
  /// One for each slot.
  std::vector<ArgumentOverride> arguments;
  /// Those to look for.
  std::vector<InputKind> input_kinds;
};

/// All that is known of a kernel before it runs.
struct Subject {
  std::vector<Slot> slots;
  PtxSurvey survey;
  Overrides overrides;
};

/// What the kernel was seen to do with a buffer. A value has `none`.
enum class DataFlow { none, input, unchanged_input, input_and_output, output };

constexpr auto names_of(DataFlow /*tag*/) {
  return std::to_array<std::string_view>(
      {"", "input", "input, never changed", "input and output", "output"});
}

/// What is said beside an argument.
struct Annotation {
  DataFlow direction = DataFlow::none;
  /// Its length in the kernel's own terms, such as "rows * columns".
  std::string length;
  /// Why it has its input and its rule, in whole sentences.
  std::vector<std::string> reasons;
  /// Whether legal evaluations round it differently, and whether the order of atomics is a cause.
  bool spreads = false;
  bool rounds_by_order = false;

  bool is_output() const {
    return direction == DataFlow::output || direction == DataFlow::input_and_output;
  }
};

/// A manifest in the making.
struct Draft {
  Case test_case;
  /// One for each argument.
  std::vector<Annotation> annotations;
  std::vector<std::string> notes;
  /// Why it does not run or checks too little, and what to change. Empty if all is well.
  std::string problem;
};

}  // namespace kerndiff
