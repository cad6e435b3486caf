#include "harness/emulator/decode/vector_registers.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "harness/emulator/error.hpp"

namespace kerndiff::emulator {
namespace {

bool is_vector_register(const ptx::Variable& variable) {
  return variable.space == ptx::Space::registers &&
         (variable.elements == 2 || variable.elements == 4);
}

class VectorSplitter {
 public:
  VectorSplitter(ptx::Function& function, NamePool& names) : function_(function), names_(names) {}

  void split() {
    std::vector lists{&function_.results, &function_.parameters};
    for (ptx::Scope& scope : function_.scopes) {
      lists.push_back(&scope.variables);
    }
    const auto has_vectors = [](const auto* list) {
      return std::ranges::any_of(*list, is_vector_register);
    };
    if (std::ranges::none_of(lists, has_vectors)) {
      return;
    }
    for (std::size_t index = 0; index < function_.instructions.size(); ++index) {
      for (ptx::Operand& operand : function_.instructions[index].operands) {
        split_operand(operand, index);
      }
    }
    for (std::vector<ptx::Variable>* list : lists) {
      *list = split_variables(*list);
    }
  }

 private:
  static constexpr std::string_view axes = "xyzw";
  static constexpr std::string_view colours = "rgba";

  /// The axis comes first, so that the names of a range still end in their numbers.
  std::string_view component_name(std::string_view name, std::size_t component) {
    return *names_.insert(fmt::format("{}.{}", axes[component], name)).first;
  }

  std::vector<ptx::Variable> split_variables(const std::vector<ptx::Variable>& variables) {
    std::vector<ptx::Variable> scalars;
    for (const ptx::Variable& variable : variables) {
      if (!is_vector_register(variable)) {
        scalars.push_back(variable);
        continue;
      }
      for (std::size_t component = 0; component < variable.elements; ++component) {
        ptx::Variable& scalar = scalars.emplace_back(variable);
        scalar.name = component_name(variable.name, component);
        scalar.elements = 1;
        scalar.component = component;
      }
    }
    return scalars;
  }

  const ptx::Variable* find_variable(std::string_view name, std::size_t instruction) const {
    const auto find_in = [&](const std::vector<ptx::Variable>& variables) {
      const auto found =
          std::find_if(variables.rbegin(), variables.rend(), [&](const ptx::Variable& variable) {
            return variable.visible_from <= instruction && variable.index_of(name);
          });
      return found == variables.rend() ? nullptr : &*found;
    };
    for (std::optional scope = function_.instructions[instruction].scope; scope;
         scope = function_.scopes[*scope].parent) {
      if (const ptx::Variable* found = find_in(function_.scopes[*scope].variables)) {
        return found;
      }
    }
    const ptx::Variable* const result = find_in(function_.results);
    return result != nullptr ? result : find_in(function_.parameters);
  }

  void split_operand(ptx::Operand& operand, std::size_t instruction) {
    for (ptx::Operand& part : operand.parts) {
      split_operand(part, instruction);
    }
    const ptx::Variable* const variable = operand.form == ptx::Operand::Form::name
                                              ? find_variable(operand.name, instruction)
                                              : nullptr;
    if (variable == nullptr || !is_vector_register(*variable)) {
      return;
    }
    if (operand.selector.empty()) {
      ptx::Operand whole{.form = ptx::Operand::Form::vector};
      for (std::size_t component = 0; component < variable->elements; ++component) {
        whole.parts.emplace_back(operand).name = component_name(operand.name, component);
      }
      operand = std::move(whole);
      return;
    }
    const std::size_t component =
        std::min(axes.find(operand.selector), colours.find(operand.selector));
    if (operand.selector.size() != 1 || component >= variable->elements) {
      throw InvalidPtx(function_.instructions[instruction].line,
                       fmt::format("{} has no component .{}", operand.name, operand.selector));
    }
    operand.name = component_name(operand.name, component);
    operand.selector = {};
  }

  ptx::Function& function_;
  NamePool& names_;
};

}  // namespace

void split_vector_registers(ptx::Function& function, NamePool& names) {
  VectorSplitter(function, names).split();
}

}  // namespace kerndiff::emulator
