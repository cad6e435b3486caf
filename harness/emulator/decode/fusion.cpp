#include "harness/emulator/decode/fusion.hpp"

#include <algorithm>

#include "harness/emulator/decode/row_allocator.hpp"

namespace kerndiff::emulator {
namespace {

using syntax::Instruction;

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
  const syntax::Operand& first = instruction.operands.front();
  return first.name == name || (first.form != syntax::Operand::Form::address &&
                                std::ranges::count(first.parts, name, &syntax::Operand::name) != 0);
}

/// Inline assembly has a scope of its own, which matters only if it declares something.
bool see_the_same_names(const syntax::Function& function, std::size_t first, std::size_t second) {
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

/// The multiplication whose result `name` holds at `use`, if its factors are still in their
/// registers there.
const Instruction* find_product(const syntax::Function& function,
                                const std::vector<std::size_t>& runs, std::size_t use,
                                std::string_view name) {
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

std::map<std::size_t, Instruction> find_fusions(const syntax::Function& function) {
  const std::vector<std::size_t> runs = number_runs(function);
  std::map<std::size_t, Instruction> fusions;
  for (std::size_t index = 0; index < function.instructions.size(); ++index) {
    const Instruction& sum = function.instructions[index];
    if ((sum.opcode != "add" && sum.opcode != "sub") || !is_unrounded_float(sum)) {
      continue;
    }
    for (const std::size_t place : {1, 2}) {
      if (const Instruction* product =
              find_product(function, runs, index, sum.operands[place].name)) {
        fusions.try_emplace(index, fuse(*product, sum, place));
      }
    }
  }
  return fusions;
}

}  // namespace kerndiff::emulator
