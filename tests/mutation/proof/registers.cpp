#include "tests/mutation/proof/registers.hpp"

namespace kerndiff::mutation {

Registers::Registers(const syntax::Function& function) {
  for (const syntax::Scope& scope : function.scopes) {
    for (const syntax::Variable& variable : scope.variables) {
      for (std::uint64_t index = 0; index < variable.range.value_or(1); ++index) {
        const std::string name =
            std::string(variable.name) + (variable.range ? std::to_string(index) : "");
        if (scope.parent) {
          numbers_.erase(name);
        } else if (variable.elements == 1 && variable.space == emulator::Space::registers &&
                   variable.type.bits <= 64) {
          numbers_[name] = widths_.size();
          widths_.push_back(variable.type.bits);
        }
      }
    }
  }
}

std::optional<std::size_t> Registers::find(const syntax::Operand& operand) const {
  const auto found = numbers_.find(operand.name);
  const bool is_plain =
      operand.form == syntax::Operand::Form::name && operand.value == 0 && operand.selector.empty();
  return is_plain && found != numbers_.end() ? std::optional(found->second) : std::nullopt;
}

std::vector<std::size_t> Registers::all_in(const syntax::Operand& operand) const {
  std::vector<std::size_t> all;
  if (const auto found = numbers_.find(operand.name); found != numbers_.end()) {
    all.push_back(found->second);
  }
  for (const syntax::Operand& part : operand.parts) {
    const std::vector<std::size_t> inner = all_in(part);
    all.insert(all.end(), inner.begin(), inner.end());
  }
  return all;
}

std::optional<std::size_t> Registers::result_of(const syntax::Instruction& instruction) const {
  return instruction.operands.empty() ? std::nullopt : find(instruction.operands[0]);
}

}  // namespace kerndiff::mutation
