#pragma once

// A generated program, as a tree of text. Any statement can go, and any value can give way to
// another of its type, and it is still free of undefined behaviour.

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "harness/fuzz/value_type.hpp"

namespace kerndiff {

// Where a program's data lie. Each thread has a slice of each buffer to itself.
inline constexpr int fuzz_threads = 64;
inline constexpr int input_bytes_per_thread = 128;
inline constexpr int input_numbers_per_thread = 8;
inline constexpr int shared_bytes_per_thread = 128;
/// These follow the threads' slices of shared memory, and hold a value of the widest type.
inline constexpr int exchanged_bytes_per_thread = 16;
inline constexpr int output_words_per_thread = 56;
/// These follow the threads' slices. All threads update them, by atomics whose order is no matter.
inline constexpr int total_words = 8;
inline constexpr int output_words = fuzz_threads * output_words_per_thread + total_words;

/// What kind of program it is, which decides the compilers that get it.
enum class Family {
  /// CUDA C++ for NVRTC.
  cuda,
  /// The same with libcu++ and CUB.
  libraries,
  /// The programs of the first, for nvcc.
  nvcc,
  /// CUDA C++ with inline PTX of all kinds on paths that never run.
  dormant,
  ir,
  /// Units of NVVM IR and of CUDA C++, which call each other and share memory.
  linked,
  ptx,
};

constexpr auto names_of(Family /*tag*/) {
  return std::to_array<std::string_view>(
      {"cuda", "libraries", "nvcc", "dormant", "ir", "linked", "ptx"});
}

/// Whether its C++ is for the reference, and the compilers get what its pieces are lowered to.
constexpr bool is_lowered(Family family) {
  return family >= Family::ir;
}

struct Piece {
  enum class Kind {
    /// An expression without side effects.
    value,
    statement,
    /// Its parts are statements, and it has no pattern.
    block,
    /// What cannot be exchanged as a whole: a place to write to, or a declaration.
    fixed,
  };

  Kind kind = Kind::fixed;
  /// The text, where `N` in backticks stands for part N.
  std::string pattern;
  std::vector<Piece> parts;
  /// What it exercises, such as "memcpy". Empty for what every program has.
  std::string construct;
  /// A value's.
  ValueType type = ValueType::u32;
  /// The words that mean something only within it: a loop's counter, and `break`.
  std::vector<std::string> binds;
  /// The same in NVVM IR or PTX, with holes for the same parts: see lowering.hpp.
  std::string lowered;
};

/// Text that is left out unless something mentions its name.
struct Definition {
  std::string name;
  Piece piece;
  /// In a linked program, whether the unit of IR defines it.
  bool is_in_ir = false;
};

struct Program {
  /// Types, tables and functions. Each may use those before it.
  std::vector<Definition> globals;
  /// The variables of `body`.
  std::vector<Definition> locals;
  Piece body{Piece::Kind::block};
  /// Whether a kernel that runs nothing else holds the body itself, rather than a call of it.
  bool is_inlined = false;
  Family family = Family::cuda;
  /// As for a Definition.
  bool is_body_in_ir = false;
};

using Names = std::set<std::string, std::less<>>;

// Values that every family has.

/// A whole number, converted to the type.
Piece number_value(ValueType type, std::int64_t number);
/// The fresh value that the kernel's inputs hold for a type, at a position below 8.
Piece input_value(ValueType type, int position);
Piece thread_value(ValueType type);
/// A float becomes only another float.
Piece converted_value(ValueType type, Piece value);

/// Adds a part, and returns the hole that stands for it.
std::string adopt(Piece& whole, Piece part);

/// The pattern with what `fill` makes of each hole's text.
std::string with_holes_filled(std::string_view pattern,
                              const std::function<std::string(std::string_view)>& fill);

/// Not indented.
std::string text_of(const Piece& piece);

/// Adds the identifiers and keywords of `text`.
void add_names(std::string_view text, Names& names);

/// The text of those definitions that `names` need, directly or not. It adds what they mention.
std::string needed_text(const std::vector<Definition>& definitions, Names& names);

/// Drops the definitions that nothing needs.
void prune(Program& program);

/// Calls `visit` for each piece, a whole before its parts, with whether it can see the inputs.
void for_each_piece(Program& program, const std::function<void(Piece&, bool)>& visit);

/// What its pieces exercise.
Names constructs_of(Program program);

}  // namespace kerndiff
