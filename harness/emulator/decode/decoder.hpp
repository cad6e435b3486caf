#pragma once

#include <cstdint>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/emulator/machine/observer.hpp"
#include "harness/emulator/machine/operation.hpp"
#include "harness/emulator/machine/program.hpp"
#include "harness/emulator/numeric/rounding.hpp"
#include "harness/ptx/syntax.hpp"

namespace kerndiff::emulator {

class FunctionScope;
struct Symbol;

using LaneFunction = std::function<std::uint64_t(const Inputs&)>;

/// One instruction, as its row in the instruction table sees it: operands come out as registers,
/// and steps go in. What is wrong throws InvalidPtx, and what is merely unknown Unsupported.
class Decoder {
 public:
  Decoder(FunctionScope& scope, const ptx::Instruction& instruction)
      : scope_(scope), instruction_(instruction) {}

  std::string_view opcode() const { return instruction_.opcode; }
  std::span<const std::string_view> modifiers() const { return instruction_.modifiers; }
  bool has(std::string_view modifier) const;
  /// The type modifiers, counted from the left.
  Type type(std::size_t index = 0) const;
  Space space() const;
  Rounding rounding() const;
  std::size_t vector_length() const;
  /// The opcode and its modifiers, as written.
  std::string mnemonic() const;

  /// The row of `table` whose `name` is among the modifiers. The pattern ensures that one is.
  template <class Table>
  const auto& choose(const Table& table) const {
    for (const auto& row : table) {
      if (has(row.name)) {
        return row;
      }
    }
    refuse();
  }

  std::size_t operand_count() const { return instruction_.operands.size(); }
  const ptx::Operand& operand(std::size_t index);
  /// Whether every operand has been looked at.
  bool used_all_operands() const { return operands_used_ == operand_count(); }
  /// The parts of a vector operand that must have `count` of them, or else the operand itself.
  std::span<const ptx::Operand> elements(std::size_t index, std::size_t count);

  /// The low `words` words of a register, literal, special register or address of a symbol.
  Register input(const ptx::Operand& operand, unsigned words = 1);
  Register input(std::size_t index, unsigned words = 1) { return input(operand(index), words); }
  /// The whole register, which has at least `words` words.
  Register output(const ptx::Operand& operand, unsigned words = 1);
  Register output(std::size_t index, unsigned words = 1) { return output(operand(index), words); }
  MemoryOperand memory(std::size_t index, Space space);
  /// From what stands between the brackets.
  MemoryOperand memory(const ptx::Operand& address, Space space);
  bool is_predicate(const ptx::Operand& operand) const;
  Label label(const ptx::Operand& operand) const;

  Register constant(std::uint64_t value, unsigned words = 1);
  /// Lasts until the end of this instruction, but not across a call.
  Register temporary(unsigned words = 1);
  Register lane_in_warp();
  const Settings& settings() const;
  FunctionScope& scope() { return scope_; }

  void emit(Step step);
  void copy(Register to, Register from);
  /// Copies to the first operand, which takes no step if that can just stand for `from`.
  void assign(Register from);
  /// Fills what lies above the low `words` words.
  void extend(Register whole, unsigned words, bool is_signed);
  /// In SIMD. A result register that is wider than the operation's result gets it extended.
  void compute(const Operation& operation, Register result, std::span<const Register> inputs,
               Rounding rounding = Rounding::nearest_even);
  void compute(const Operation& operation, Register result,
               std::initializer_list<Register> inputs) {
    compute(operation, result, std::span(inputs));
  }
  /// Into a new temporary.
  Register computed(const Operation& operation, std::initializer_list<Register> inputs);
  /// Lane by lane, for active lanes only: for what is rare, or has no SIMD form.
  void compute_each(LaneFunction function, Register result, std::vector<Register> inputs);
  /// The operands from `first` on, as wide as `signature` needs them.
  std::vector<Register> inputs_for(const Signature& signature, std::size_t first = 1);
  void mark_approximate();
  /// For an instruction by which a thread might signal another, or wait for one.
  void mark_synchronizing();
  /// For one by which a thread can learn of what another has done in `space`.
  void mark_polling(Space space);
  /// For a fence, or before a write that releases. Unless a modifier names the scope, it is
  /// `usual`.
  void mark_fence(Scope usual);
  /// Whether the modifiers give a fence, a store or an atomic the semantics of a release.
  bool releases() const { return has("release") || has("acq_rel") || has("sc"); }

  [[noreturn]] void reject(const std::string& cause) const;
  [[noreturn]] void refuse() const;

 private:
  Register named_input(const ptx::Operand& operand, unsigned words);
  Register negated(const ptx::Operand& operand, Register value);
  Register special_input(const ptx::Operand& operand, unsigned words);
  Register at_least(Register found, unsigned words, std::string_view name) const;

  FunctionScope& scope_;
  const ptx::Instruction& instruction_;
  std::size_t operands_used_ = 0;
  unsigned temporary_words_ = 0;
};

}  // namespace kerndiff::emulator
