#pragma once

#include <span>
#include <string>

#include "harness/emulator/ptx/syntax.hpp"
#include "tests/mutation/proof/range.hpp"

namespace kerndiff::mutation {

/// An instruction without its operands.
struct Operation {
  explicit Operation(const emulator::syntax::Instruction& instruction);

  /// The opcode and each modifier that is no type, as in `mul.wide`. Just `ld` for any load.
  std::string name;
  /// The last type named, and the first. They differ in a conversion.
  emulator::Type type;
  emulator::Type result_type;

  /// Whether all its types are single integers, bits or predicates, of at most 64 bits.
  bool is_on_integers() const;
  bool is_comparison() const { return name.starts_with("setp.") && name.size() == 7; }
};

/// The bits that `bfi` replaces. Nothing if they are none, or not known.
std::optional<Mask> field_of(std::optional<Mask> start, std::optional<Mask> length);

/// The values of an instruction's operands after the first, each as wide as its register.
using Sources = std::span<const Range>;

/// What a register of this width holds after the operation.
Range result_of(const Operation& operation, Sources sources, unsigned width);

/// What the source at `position` of an integer comparison is, once that has given `outcome`.
/// Nothing if it cannot have.
std::optional<Range> given_outcome(const Operation& comparison, Sources sources,
                                   std::size_t position, bool outcome);

}  // namespace kerndiff::mutation
