#pragma once

#include <map>
#include <string>
#include <vector>

#include "harness/emulator/ptx/syntax.hpp"

namespace kerndiff::mutation {

namespace syntax = emulator::syntax;

/// Numbers the registers that a proof follows: those of at most 64 bits that a function declares in
/// its outermost scope, and that no inner scope hides.
class Registers {
 public:
  explicit Registers(const syntax::Function& function);

  /// Nothing unless the operand is just such a register, or its negation.
  std::optional<std::size_t> find(const syntax::Operand& operand) const;
  /// All that an operand names, in its address or its parts too.
  std::vector<std::size_t> all_in(const syntax::Operand& operand) const;
  /// The register that is all of an instruction's first operand.
  std::optional<std::size_t> result_of(const syntax::Instruction& instruction) const;

  const std::vector<unsigned>& widths() const { return widths_; }

 private:
  std::map<std::string, std::size_t, std::less<>> numbers_;
  std::vector<unsigned> widths_;
};

}  // namespace kerndiff::mutation
