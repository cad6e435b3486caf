#pragma once

// Turns pieces into NVVM IR or PTX.
//
// A piece's `lowered` has its instructions, with a hole for each part. Its values are worked out
// first, and a block's code stands where its hole is. `%.r` is its result, and any other name that
// starts with `%.` or `$.` is its own. In PTX the next letter gives such a register's type: p for a
// predicate, w and d for 32 and 64 bits, and any other for the piece's own type. `%break` and
// `$break` are the label `done` of the loop around it.
//
// The values of program.hpp have `@number`, `@input`, `@thread` or `@convert` in place of all that,
// and a variable's has `@read`.

#include <span>

#include "harness/fuzz/program.hpp"

namespace kerndiff {

std::string ir_type(ValueType type);

/// `kind` is T for the type as it is, or B, S or U for the bits or the integers of its width.
std::string ptx_type(ValueType type, char kind = 'B');

/// For a statement whose first two parts are the arguments. The result is in `%.t`.
std::string lowered_call(bool is_ptx, std::string_view callee, ValueType result,
                         std::span<const ValueType, 2> parameters, std::string_view array);

/// The code of the pieces, one after another.
std::string lower(bool is_ptx, std::span<const Piece* const> pieces);

}  // namespace kerndiff
