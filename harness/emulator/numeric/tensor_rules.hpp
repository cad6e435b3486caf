#pragma once

// How each card's tensor cores add floats. The manual says where the figures come from.

#include "harness/ptx/architecture.hpp"
#include "harness/ptx/type.hpp"

namespace kerndiff::emulator {

/// What an instruction asks of a card.
struct MatrixForm {
  enum class Family { mma, wmma, wgmma };

  Family family = Family::mma;
  /// D is m by n. With a sparse A, k counts its zeros too.
  unsigned m = 0;
  unsigned n = 0;
  unsigned k = 0;
  ptx::Type d;
  ptx::Type a;
  ptx::Type b;
  ptx::Type c;
  /// What an element of A or B takes in a register, which may be more than its type has.
  unsigned operand_bits = 0;
  bool is_sparse = false;

  /// How many products each element of D has.
  unsigned terms() const { return is_sparse ? k / 2 : k; }
  /// Whether each group of eight threads has a product of its own.
  bool is_in_quads() const { return k == 4 && a.name == "f16"; }
};

/// The products are exact, and are added a block at a time, with the running sum as one more term.
/// Each term is first cut toward zero to a multiple of 2^(E - kept_bits), where E is the largest
/// exponent among them.
struct SumRule {
  unsigned block_length = 0;
  int kept_bits = 0;
  /// Whether recordings of this card show it. Otherwise the result is an approximation.
  bool is_proved = false;
  /// Of an f32 sum, which is cut toward zero after each block.
  int fraction_bits = 23;
  /// The sum starts from zero, and an ordinary addition brings in C.
  bool adds_c_last = false;
  /// The operands become f16, and the products whose k has bit 1 clear come first.
  bool widens_to_half = false;
  /// An f32 sum is rounded to nearest, as an f16 sum always is.
  bool rounds_to_nearest = false;
};

SumRule sum_rule_of(const ptx::Architecture& card, const MatrixForm& form);

}  // namespace kerndiff::emulator
