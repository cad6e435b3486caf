#pragma once

#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "harness/emulator/decode/linker.hpp"
#include "harness/emulator/decode/row_allocator.hpp"

namespace kerndiff::emulator {

/// What names mean inside one function. It lays out the frame, and gives each register its rows.
class FunctionScope {
 public:
  FunctionScope(Linker& linker, const ptx::Function& source, Function& function);

  Linker& linker() { return linker_; }
  Function& function() { return function_; }

  /// Looks names up from this instruction, whose steps come next. The function's end counts as one.
  void move_to(std::size_t instruction);

  std::optional<Register> find_register(std::string_view name) const;
  /// Of no bits if the function does not declare the name.
  Type type_of(std::string_view name) const;
  /// Gives the function a dynamic stack, if it has none yet.
  Register stack_pointer();
  /// Whether this instruction writes a register that nothing reads.
  bool is_unread(std::string_view name) const;
  /// If this instruction alone writes the register, makes it another name for `preset`.
  bool try_alias(std::string_view name, Register preset);
  /// Whether the function reads the clock just to choose how long to sleep.
  bool clock_only_paces() const { return clock_only_paces_; }
  /// Whether a register is among those of `find_deciding_registers`.
  bool may_decide(std::string_view name);
  /// Records that the function uses it.
  const Symbol* find_symbol(std::string_view name);
  /// The `.param` variables of the scope that this instruction is the last of, if it is.
  std::vector<Slot> parameters_ending_here() const;
  std::optional<Label> find_label(std::string_view name) const;
  const std::vector<ptx::Operand>* find_branch_table(std::string_view name) const;
  Label label_of(std::size_t instruction) const { return first_label_ + instruction; }

 private:
  struct Declaration {
    const ptx::Variable* variable;
    std::uint64_t index;  ///< Within a range of registers.

    auto operator<=>(const Declaration&) const = default;
  };

  struct PassedRegister {
    std::size_t number;
    std::uint64_t offset;
    bool is_result;
  };

  void index_declarations();
  void lay_out_signature();
  void place_passed_register(const ptx::Variable& variable, bool is_result);
  void lay_out_variables();
  void place_in_frame(const ptx::Variable& variable, std::uint64_t& end);
  std::optional<Declaration> find_declaration(std::string_view name) const;
  void lay_out_registers();
  void merge_copies();
  std::optional<Declaration> find_in(std::size_t scope, std::string_view name) const;
  std::optional<std::size_t> number_of(std::string_view name) const;

  Linker& linker_;
  const ptx::Function& source_;
  Function& function_;
  Label first_label_;
  /// For each scope, and last for the signature. A range of registers is under its stem.
  std::vector<std::multimap<std::string_view, const ptx::Variable*>> declarations_;
  std::map<const ptx::Variable*, Symbol> symbols_;
  /// Registers are numbered in order of first use.
  std::map<Declaration, std::size_t> register_numbers_;
  RowAllocator allocator_;
  std::vector<Register> registers_;
  std::vector<PassedRegister> passed_registers_;
  bool clock_only_paces_;
  /// Found when it is first needed.
  std::optional<std::set<std::string_view>> deciding_registers_;

  std::size_t instruction_ = 0;
  std::size_t scope_ = 0;
};

}  // namespace kerndiff::emulator
