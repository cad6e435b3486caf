#include "harness/emulator/decode/fusion.hpp"

#include <algorithm>

#include "harness/emulator/decode/row_allocator.hpp"

namespace kerndiff::emulator {
namespace {

using ptx::Instruction;

/// How far apart the two may be, which bounds the search.
constexpr std::size_t max_distance = 256;

bool is_unrounded_float(const Instruction& instruction) {
  const auto& modifiers = instruction.modifiers;
  const auto is_plain = [](std::string_view name) { return name == "ftz" || name == "sat"; };
  return instruction.operands.size() == 3 && !modifiers.empty() &&
         (modifiers.back().starts_with('f') || modifiers.back().starts_with("bf")) &&
         std::all_of(modifiers.begin(), modifiers.end() - 1, is_plain);
}

bool may_write(const Instruction& instruction, std::string_view name) {
  if (name.empty() || instruction.operands.empty()) {
    return false;
  }
  const ptx::Operand& first = instruction.operands.front();
  return first.name == name || (first.form != ptx::Operand::Form::address &&
                                std::ranges::count(first.parts, name, &ptx::Operand::name) != 0);
}

/// Inline assembly has a scope of its own, which matters only if it declares something.
bool see_the_same_names(const ptx::Function& function, std::size_t first, std::size_t second) {
  const auto declaring_scope = [&](std::size_t scope) {
    while (function.scopes[scope].variables.empty() && function.scopes[scope].parent) {
      scope = *function.scopes[scope].parent;
    }
    return scope;
  };
  return declaring_scope(function.instructions[first].scope) ==
         declaring_scope(function.instructions[second].scope);
}

bool is_fusable(const Instruction& product, const Instruction& sum) {
  return product.opcode == "mul" && !product.guard && is_unrounded_float(product) &&
         std::ranges::count(product.modifiers, "sat") == 0 &&
         product.modifiers.back() == sum.modifiers.back();
}

bool is_unrounded_sum(const Instruction& instruction) {
  return (instruction.opcode == "add" || instruction.opcode == "sub") &&
         is_unrounded_float(instruction);
}

/// For each instruction, whether something other than a sum surely reads its result: the name has
/// no other writer, or none between the two in straight-line code. A negation folds into a sum.
std::vector<bool> find_results_with_other_users(const ptx::Function& function,
                                                const std::vector<std::size_t>& runs) {
  struct Name {
    std::size_t writes = 0;
    std::size_t latest_write = 0;
    bool has_other_user = false;
  };
  std::map<std::string_view, Name> names;
  std::vector<bool> has_other_user(function.instructions.size());
  for (std::size_t index = 0; index < function.instructions.size(); ++index) {
    const Instruction& instruction = function.instructions[index];
    const bool is_other_user = !is_unrounded_sum(instruction) && instruction.opcode != "neg";
    for_each_name(instruction, [&](std::string_view text, bool is_written) {
      Name& name = names[text];
      if (is_written || (instruction.guard && may_write(instruction, text))) {
        ++name.writes;
        name.latest_write = index;
      } else if (is_other_user) {
        name.has_other_user = true;
        if (name.writes > 0 && runs[name.latest_write] == runs[index]) {
          has_other_user[name.latest_write] = true;
        }
      }
    });
  }
  for (const auto& [text, name] : names) {
    if (name.writes == 1 && name.has_other_user) {
      has_other_user[name.latest_write] = true;
    }
  }
  return has_other_user;
}

/// The multiplication whose result `name` holds at `use`, if its factors are still in their
/// registers there.
const Instruction* find_product(const ptx::Function& function, const std::vector<std::size_t>& runs,
                                std::size_t use, std::string_view name) {
  const std::vector<Instruction>& code = function.instructions;
  for (std::size_t distance = 1; distance <= std::min(use, max_distance); ++distance) {
    const std::size_t index = use - distance;
    const Instruction& product = code[index];
    if (!may_write(product, name)) {
      continue;
    }
    const auto changes_a_factor = [&](const Instruction& between) {
      return may_write(between, product.operands[1].name) ||
             may_write(between, product.operands[2].name);
    };
    const bool fuses = runs[index] == runs[use] && is_fusable(product, code[use]) &&
                       see_the_same_names(function, index, use) &&
                       std::none_of(&product, &code[use], changes_a_factor);
    return fuses ? &product : nullptr;
  }
  return nullptr;
}

Instruction fuse(const Instruction& product, Instruction sum, std::size_t product_place) {
  sum.operands = {sum.operands[0], product.operands[1], product.operands[2],
                  sum.operands[product_place == 1 ? 2 : 1]};
  if (sum.opcode == "sub") {
    sum.operands[product_place == 1 ? 3 : 1].negate();
  }
  sum.opcode = "fma";
  sum.modifiers.insert(sum.modifiers.begin(), "rn");
  return sum;
}

}  // namespace

std::map<std::size_t, Instruction> find_fusions(const ptx::Function& function) {
  const std::vector<std::size_t> runs = number_runs(function);
  std::map<std::size_t, Instruction> fusions;
  std::vector<bool> has_other_user;  // Most functions never need it.
  for (std::size_t index = 0; index < function.instructions.size(); ++index) {
    const Instruction& sum = function.instructions[index];
    if (!is_unrounded_sum(sum)) {
      continue;
    }
    for (const std::size_t place : {1, 2}) {
      const Instruction* product = find_product(function, runs, index, sum.operands[place].name);
      if (product == nullptr) {
        continue;
      }
      if (has_other_user.empty()) {
        has_other_user = find_results_with_other_users(function, runs);
      }
      if (!has_other_user[product - function.instructions.data()]) {
        fusions.try_emplace(index, fuse(*product, sum, place));
      }
    }
  }
  return fusions;
}

void make_fusable(ptx::Function& function) {
  for (Instruction& instruction : function.instructions) {
    if (instruction.opcode == "mul" || instruction.opcode == "add" || instruction.opcode == "sub") {
      std::erase(instruction.modifiers, "rn");
    }
  }
}

}  // namespace kerndiff::emulator
