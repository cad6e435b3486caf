#pragma once

// The constructs of programs in NVVM IR and in PTX, one row each. A row says what it means in C++,
// which the host runs as the reference, and what it is in one or both of those languages. It is
// defined for all its operands, and uses only what NVIDIA's specifications list as supported.
//
// Its C++ has these holes of grammar.hpp: T and the names of types, numbers of parts, ?, =T, =W,
// =bits, =mask, =f, #1..7, var, block, closed, body and i. Integers are unsigned. Also:
//
//   int         a value of an integer type that fits a register
//   =S          the signed twin of T              =last   the last place of a T in an array
//   =L, =LS     a narrower lane of T, unsigned and signed
//   mem, spot   an array of 32 bytes, and one that atomics may use
//   $0, $1...   the word of that ?, #, mem or spot again
//   $0 a b c    the one of these at the same position as that word
//
// The other languages have the same holes for parts and words. There, `=T` is their own name for
// the type, and `=bytes` its size. A `~` stands for no word, and within one for a space. IR also
// has:
//
//   =N          the suffix of an intrinsic        =to64   the cast from T to i64
//   =V, =M, =n  the vector of lanes that is as wide as T, that of as many i1, and their number
//   =splat N, =turn, =reverse     a constant vector, and masks for shufflevector
//
// In IR, `@same` returns its argument, of any type, and cannot be inlined or seen through.
//
// PTX has =B, =S and =U for the types of T's width.

#include <span>

#include "harness/fuzz/grammar.hpp"

namespace kerndiff {

inline constexpr int array_bytes = 32;

struct LowOperation {
  std::string_view construct;
  TypeSet types;
  std::string_view meaning;
  /// Each is empty if the language has no such row.
  std::string_view ir;
  std::string_view ptx;
  Placement placement = Placement::anywhere;
};

std::span<const LowOperation> value_operations();
std::span<const LowOperation> statement_operations();

namespace type_sets {

inline constexpr TypeSet registers{u8, u16, u32, u64};
inline constexpr TypeSet from_16{u16, u32, u64};
inline constexpr TypeSet from_32{u32, u64};
/// Those that have lanes.
inline constexpr TypeSet packed{u16, u32, u64, u128};
inline constexpr TypeSet signless = unsigned_integers | floats | truths;

}  // namespace type_sets

}  // namespace kerndiff
