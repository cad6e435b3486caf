#include "harness/emulator/decode/decisions.hpp"

#include <algorithm>
#include <map>
#include <vector>

#include "harness/emulator/decode/row_allocator.hpp"

namespace kerndiff::emulator {
namespace {

bool may_decide(const ptx::Instruction& instruction) {
  if (instruction.opcode == "st") {
    return std::ranges::none_of(instruction.modifiers, [](std::string_view modifier) {
      return modifier == "global" || modifier.starts_with("shared");
    });
  }
  constexpr auto opcodes = std::to_array<std::string_view>({"atom", "brx", "call", "red", "setp"});
  return instruction.guard || std::ranges::count(opcodes, instruction.opcode) != 0;
}

}  // namespace

std::set<std::string_view> find_deciding_registers(const ptx::Function& function) {
  std::multimap<std::string_view, const ptx::Instruction*> writers;
  std::vector<const ptx::Instruction*> pending;
  for (const ptx::Instruction& instruction : function.instructions) {
    if (may_decide(instruction)) {
      pending.push_back(&instruction);
      continue;
    }
    for_each_name(instruction, [&](std::string_view name, bool is_written) {
      if (is_written) {
        writers.emplace(name, &instruction);
      }
    });
  }
  std::set<std::string_view> deciding;
  while (!pending.empty()) {
    const ptx::Instruction& instruction = *pending.back();
    pending.pop_back();
    for_each_name(instruction, [&](std::string_view name, bool is_written) {
      if (!is_written && deciding.insert(name).second) {
        for (auto [writer, end] = writers.equal_range(name); writer != end; ++writer) {
          pending.push_back(writer->second);
        }
      }
    });
  }
  return deciding;
}

}  // namespace kerndiff::emulator
