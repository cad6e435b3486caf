#pragma once

#include <array>
#include <string>
#include <string_view>

#include "harness/model/sweep.hpp"
#include "harness/support/json_field.hpp"

namespace kerndiff {

/// The options that every function is compiled with in turn.
enum class MathMode { plain, ftz, fast };

constexpr auto names_of(MathMode /*tag*/) {
  return std::to_array<std::string_view>({"default", "ftz", "fast"});
}

/// One entry of a table's `functions`.
struct TableRow {
  JsonField field;
  /// "FILE: functions[3]".
  std::string place;
  /// For an operand or an output that names none.
  ScalarType type;
};

/// Refuses a type that sweeps cannot measure.
ScalarType read_table_type(const JsonField& field);

/// The row's function, apart from what its outputs are held to.
Sweep read_function(const TableRow& row);

/// The row's outputs, with the bounds that hold in `mode`.
std::vector<SweepOutput> read_outputs(const TableRow& row, MathMode mode);

}  // namespace kerndiff
