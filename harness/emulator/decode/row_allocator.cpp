#include "harness/emulator/decode/row_allocator.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <set>
#include <utility>

namespace kerndiff::emulator {
namespace {

using Visit = std::function<void(std::string_view, bool)>;

void visit_operand(const ptx::Operand& operand, bool is_written, const Visit& visit) {
  if (operand.form == ptx::Operand::Form::name) {
    visit(operand.name, is_written);
  }
  for (const ptx::Operand& part : operand.parts) {
    visit_operand(part, is_written && operand.form != ptx::Operand::Form::address, visit);
  }
}

/// Every other instruction's first operand is its result, or an address.
bool may_read_first_operand(std::string_view opcode) {
  constexpr auto opcodes = std::to_array<std::string_view>(
      {"bar", "barrier", "brx", "call", "nanosleep", "stackrestore", "wgmma"});
  return std::ranges::count(opcodes, opcode) != 0;
}

/// Its result may be the same register as any of its inputs that is as wide.
bool can_work_in_place(const ptx::Instruction& instruction) {
  static const std::set<std::string_view> opcodes{"abs", "add", "and", "fma", "mad", "max",
                                                  "min", "mul", "neg", "not", "or",  "shf",
                                                  "shl", "shr", "sub", "xor"};
  return opcodes.contains(instruction.opcode);
}

}  // namespace

bool has_doubtful_result(const ptx::Instruction& instruction) {
  return instruction.guard || may_read_first_operand(instruction.opcode);
}

bool never_waits(std::string_view opcode) {
  static const std::set<std::string_view> opcodes{
      "abs",  "add",  "and", "atom", "bfe",  "bfi",  "brev", "clz", "copysign", "cos",   "cvt",
      "cvta", "div",  "ex2", "fma",  "ld",   "lg2",  "lop3", "mad", "max",      "min",   "mov",
      "mul",  "neg",  "not", "or",   "popc", "prmt", "rcp",  "red", "rem",      "rsqrt", "selp",
      "set",  "setp", "shf", "shl",  "shr",  "sin",  "sqrt", "st",  "sub",      "tanh",  "xor"};
  return opcodes.contains(opcode);
}

void for_each_name(const ptx::Instruction& instruction, const Visit& visit) {
  if (instruction.guard) {
    visit_operand(*instruction.guard, false, visit);
  }
  const bool writes_first = !has_doubtful_result(instruction);
  for (std::size_t index = instruction.operands.size(); index-- > 0;) {
    visit_operand(instruction.operands[index], index == 0 && writes_first, visit);
  }
}

std::vector<std::size_t> number_runs(const ptx::Function& function) {
  // Each start of a run is marked with 1, and the sum of the marks so far is its number.
  std::vector<std::size_t> runs(function.instructions.size() + 1);
  for (const ptx::Scope& scope : function.scopes) {
    for (const auto& [name, instruction] : scope.labels) {
      runs[instruction] = 1;
    }
  }
  for (std::size_t index = 0; index < function.instructions.size(); ++index) {
    if (const std::string_view opcode = function.instructions[index].opcode;
        opcode == "bra" || opcode == "brx") {
      runs[index + 1] = 1;
    }
  }
  runs.front() = 0;
  std::partial_sum(runs.begin(), runs.end(), runs.begin());
  return runs;
}

RowAllocator::RowAllocator(const ptx::Function& function)
    : run_of_(number_runs(function)), stops_before_(1) {
  for (const ptx::Instruction& instruction : function.instructions) {
    // A branch has read its guard by the time that threads part.
    const bool stops =
        instruction.opcode != "bra" && (instruction.guard || !never_waits(instruction.opcode));
    stops_before_.push_back(stops_before_.back() + (stops ? 1 : 0));
    works_in_place_.push_back(!stops && can_work_in_place(instruction));
  }
  works_in_place_.push_back(false);
  stops_before_.push_back(stops_before_.back());
}

void RowAllocator::note_use(std::size_t number, unsigned words, std::size_t instruction,
                            bool is_surely_written, bool may_be_written) {
  if (number == lives_.size()) {
    lives_.push_back({.words = words, .first = instruction});
  }
  Life& life = lives_[number];
  life.last = instruction;
  ++life.uses;
  life.possible_writes += is_surely_written || may_be_written ? 1 : 0;
  if (life.written_in == 0U) {
    return;
  }
  if (is_surely_written) {
    life.written_in = run_of_[instruction];
  }
  life.may_be_read_unwritten |= life.written_in != run_of_[instruction];
}

bool RowAllocator::try_merge(std::size_t copy, std::size_t original) {
  Life& kept = lives_[original];
  if (copy == original || !has_one_value(copy) || !has_one_value(original) ||
      lives_[copy].words != kept.words) {
    return false;
  }
  kept.last = std::max(kept.last, lives_[copy].last);
  kept.uses += std::exchange(lives_[copy].uses, 0);
  return true;
}

std::vector<Register> RowAllocator::allocate(Program& program, Function& function) const {
  using Kind = std::pair<Register::Bank, unsigned>;
  std::vector<Register> registers;
  std::multimap<std::size_t, Register> in_use_until;
  std::map<Kind, std::vector<Register>> free;
  std::uint32_t transient_rows = reserved_transient_rows;
  for (const Life& life : lives_) {
    if (life.uses == 0) {
      registers.emplace_back();
      continue;
    }
    // A row that has just been read is still in the cache.
    const bool may_take_an_input = is_brief(life) && works_in_place_[life.first];
    const std::size_t needed_from = life.first + (may_take_an_input ? 1 : 0);
    while (!in_use_until.empty() && in_use_until.begin()->first < needed_from) {
      const Register freed = in_use_until.extract(in_use_until.begin()).mapped();
      free[{freed.bank, freed.words}].push_back(freed);
    }
    const Register first = is_transient(life) ? unmasked_result : frame_pointer;
    if (std::vector<Register>& spare = free[{first.bank, life.words}];
        is_brief(life) && !spare.empty()) {
      registers.push_back(spare.back());
      spare.pop_back();
    } else {
      std::uint32_t& rows = is_transient(life) ? transient_rows : function.rows;
      registers.push_back(first.slice(std::exchange(rows, rows + life.words), life.words));
    }
    if (is_brief(life)) {
      in_use_until.emplace(life.last, registers.back());
    } else if (life.may_be_read_unwritten) {
      function.doubtful_registers.push_back(registers.back());
    }
  }
  function.transient_rows = transient_rows - reserved_transient_rows;
  program.transient_rows = std::max(program.transient_rows, transient_rows);
  return registers;
}

}  // namespace kerndiff::emulator
