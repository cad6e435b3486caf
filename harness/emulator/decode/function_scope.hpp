#pragma once

#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "harness/emulator/decode/linker.hpp"

namespace kerndiff::emulator {

/// What names mean inside one function. It lays out the frame, and gives a register its rows on
/// first use, so those that are only declared cost nothing.
class FunctionScope {
 public:
  FunctionScope(Linker& linker, const syntax::Function& source, Function& function);

  Linker& linker() { return linker_; }
  Function& function() { return function_; }

  /// Instructions must be visited in order, and the end of the function last.
  void move_to(std::size_t instruction);

  std::optional<Register> register_to_read(std::string_view name);
  std::optional<Register> register_to_write(std::string_view name);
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

  struct RegisterState {
    Register rows;
    /// The latest run of straight-line code that has surely written it.
    std::optional<std::size_t> written_in;
    bool needs_no_more_watching = false;
  };

  void lay_out_signature();
  void lay_out_variables();
  void place_in_frame(const syntax::Variable& variable, std::uint64_t& end);
  std::optional<Declaration> find_declaration(std::string_view name) const;
  RegisterState* find_register(std::string_view name);

  Linker& linker_;
  const syntax::Function& source_;
  Function& function_;
  Label first_label_;
  std::map<const syntax::Variable*, Symbol> symbols_;
  std::map<Declaration, RegisterState> registers_;

  std::size_t instruction_ = 0;
  std::size_t scope_ = 0;
  std::vector<bool> starts_run_;
  std::size_t run_ = 0;
  std::vector<RegisterState*> just_written_;
};

}  // namespace kerndiff::emulator
