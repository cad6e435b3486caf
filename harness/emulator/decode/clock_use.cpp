#include "harness/emulator/decode/clock_use.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "harness/emulator/decode/row_allocator.hpp"
#include "harness/emulator/decode/special_registers.hpp"

namespace kerndiff::emulator {
namespace {

using ptx::Instruction;

/// These do nothing but write their first operand.
constexpr auto arithmetic =
    std::to_array<std::string_view>({"add", "and", "cvt", "div", "mad", "max", "min", "mov", "mul",
                                     "not", "or", "selp", "setp", "shl", "shr", "sub"});

bool only_computes(const Instruction& instruction) {
  return std::ranges::count(arithmetic, instruction.opcode) != 0 && !instruction.operands.empty() &&
         instruction.operands.front().form == ptx::Operand::Form::name;
}

}  // namespace

bool reads_clock_to_back_off(const ptx::Function& function) {
  if (std::ranges::count(function.instructions, "nanosleep", &Instruction::opcode) == 0) {
    return false;
  }
  std::map<std::string_view, std::vector<const Instruction*>> users;
  for (const Instruction& instruction : function.instructions) {
    for_each_name(instruction, [&](std::string_view name, bool is_written) {
      if (!is_written) {
        users[name].push_back(&instruction);
      }
    });
  }
  std::vector<std::string_view> pending(special::clocks.begin(), special::clocks.end());
  std::set<std::string_view> timed;
  bool reaches_sleep = false;
  while (!pending.empty()) {
    const std::string_view name = pending.back();
    pending.pop_back();
    for (const Instruction* user : users[name]) {
      if (user->opcode == "nanosleep") {
        reaches_sleep = true;
      } else if (!only_computes(*user)) {
        if (user->opcode != "bra") {
          return false;
        }
      } else if (timed.insert(user->operands.front().name).second) {
        pending.push_back(user->operands.front().name);
      }
    }
  }
  return reaches_sleep;
}

}  // namespace kerndiff::emulator
