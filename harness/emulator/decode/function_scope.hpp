#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "harness/emulator/decode/linker.hpp"

namespace kerndiff::emulator {

/// What names mean inside one function. It lays out the frame, and gives each register its rows.
class FunctionScope {
 public:
  FunctionScope(Linker& linker, const syntax::Function& source, Function& function);

  Linker& linker() { return linker_; }
  Function& function() { return function_; }

  /// Looks names up from this instruction, whose steps come next. The function's end counts as one.
  void move_to(std::size_t instruction);

  std::optional<Register> find_register(std::string_view name) const;
  bool is_predicate(std::string_view name) const;
  /// Records that the function uses it.
  const Symbol* find_symbol(std::string_view name);
  std::optional<Label> find_label(std::string_view name) const;
  const std::vector<syntax::Operand>* find_branch_table(std::string_view name) const;
  Label label_of(std::size_t instruction) const { return first_label_ + instruction; }

 private:
  struct Declaration {
    const syntax::Variable* variable;
    std::uint64_t index;  ///< Within a range of registers.

    auto operator<=>(const Declaration&) const = default;
  };

  void lay_out_signature();
  void lay_out_variables();
  void place_in_frame(const syntax::Variable& variable, std::uint64_t& end);
  std::optional<Declaration> find_declaration(std::string_view name) const;
  void lay_out_registers();

  Linker& linker_;
  const syntax::Function& source_;
  Function& function_;
  Label first_label_;
  std::map<const syntax::Variable*, Symbol> symbols_;
  /// Registers are numbered in order of first use.
  std::map<Declaration, std::size_t> register_numbers_;
  std::vector<Register> registers_;

  std::size_t instruction_ = 0;
  std::size_t scope_ = 0;
};

}  // namespace kerndiff::emulator
