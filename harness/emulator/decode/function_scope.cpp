#include "harness/emulator/decode/function_scope.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "harness/emulator/decode/clock_use.hpp"
#include "harness/emulator/decode/decisions.hpp"
#include "harness/emulator/error.hpp"
#include "harness/emulator/machine/local_memory.hpp"

namespace kerndiff::emulator {

FunctionScope::FunctionScope(Linker& linker, const ptx::Function& source, Function& function)
    : linker_(linker),
      source_(source),
      function_(function),
      first_label_(linker.program().labels.size()),
      allocator_(source),
      clock_only_paces_(reads_clock_to_back_off(source)) {
  linker.program().labels.resize(first_label_ + source.instructions.size() + 1);
  index_declarations();
  lay_out_signature();
  lay_out_variables();
  lay_out_registers();
}

void FunctionScope::index_declarations() {
  const auto add = [&](const std::vector<ptx::Variable>& variables) {
    for (const ptx::Variable& variable : variables) {
      declarations_.back().emplace(variable.name, &variable);
    }
  };
  for (const ptx::Scope& scope : source_.scopes) {
    declarations_.emplace_back();
    add(scope.variables);
  }
  declarations_.emplace_back();
  add(source_.results);
  add(source_.parameters);
}

void FunctionScope::lay_out_signature() {
  std::uint64_t end = 0;
  for (const auto* list : {&source_.results, &source_.parameters}) {
    for (const ptx::Variable& variable : *list) {
      if (variable.space == Space::registers && !source_.is_kernel) {
        place_passed_register(variable, list == &source_.results);
      } else if (variable.space != Space::parameter) {
        function_.missing_feature = fmt::format("parameters in .{}", name_of(variable.space));
      } else if (source_.is_kernel) {
        const Slot slot{round_up(end, variable.alignment), variable.bytes()};
        function_.kernel_parameters.push_back(slot);
        symbols_[&variable] = {Space::parameter, first_parameter_address + slot.offset, slot.size};
        end = slot.offset + slot.size;
      } else {
        // Callers lay these out too, knowing only their sizes.
        symbols_[&variable] = {Space::parameter, function_.signature_end, variable.bytes(), true};
        function_.signature_end += round_up(variable.bytes(), LocalMemory::chunk_size);
      }
    }
  }
}

/// It travels through the frame as a `.param` does, so a caller need not know which it is.
void FunctionScope::place_passed_register(const ptx::Variable& variable, bool is_result) {
  const std::uint64_t offset = variable.component * variable.type.bytes();
  if (variable.range || variable.elements != 1 || offset % sizeof(Word) != 0 ||
      offset + variable.type.bytes() > LocalMemory::chunk_size) {
    function_.missing_feature = "parameters in registers of this shape";
    return;
  }
  function_.signature_end += offset == 0 ? LocalMemory::chunk_size : 0;
  // The call reads and writes it, so it must keep rows of its own.
  const std::size_t number = register_numbers_.size();
  register_numbers_.emplace(Declaration{&variable, 0}, number);
  allocator_.note_use(number, variable.type.words(), 0, false, true);
  passed_registers_.push_back(
      {number, function_.signature_end - LocalMemory::chunk_size + offset, is_result});
}

void FunctionScope::lay_out_variables() {
  function_.variables_end = function_.signature_end;
  for (const ptx::Scope& scope : source_.scopes) {
    for (const ptx::Variable& variable : scope.variables) {
      if (variable.range && variable.space != Space::registers) {
        symbols_[&variable] = {.is_unresolved = true};
      } else if (variable.space == Space::local) {
        place_in_frame(variable, function_.variables_end);
      } else if (variable.space != Space::registers && variable.space != Space::parameter) {
        symbols_[&variable] = linker_.define_private(variable);
      }
    }
  }
  // Each call has its arguments in a scope of its own, and such scopes can share their room.
  function_.frame_end = function_.variables_end;
  std::vector<std::uint64_t> scope_ends;
  for (const ptx::Scope& scope : source_.scopes) {
    std::uint64_t end = scope.parent ? scope_ends[*scope.parent] : function_.variables_end;
    for (const ptx::Variable& variable : scope.variables) {
      if (variable.space == Space::parameter && !variable.range) {
        end = round_up(end, LocalMemory::chunk_size);
        place_in_frame(variable, end);
      }
    }
    scope_ends.push_back(end);
    function_.frame_end = std::max(function_.frame_end, end);
  }
}

void FunctionScope::place_in_frame(const ptx::Variable& variable, std::uint64_t& end) {
  const Address offset = round_up(end, variable.alignment);
  symbols_[&variable] = {variable.space, offset, variable.bytes(), true};
  end = offset + variable.bytes();
  Program& program = linker_.program();
  program.frame_alignment = std::max(program.frame_alignment, variable.alignment);
}

void FunctionScope::lay_out_registers() {
  for (std::size_t index = 0; index < source_.instructions.size(); ++index) {
    move_to(index);
    for_each_name(source_.instructions[index], [&](std::string_view name, bool is_surely_written) {
      const auto declaration = find_declaration(name);
      if (declaration && declaration->variable->space == Space::registers) {
        const auto entry =
            register_numbers_.try_emplace(*declaration, register_numbers_.size()).first;
        allocator_.note_use(entry->second, declaration->variable->type.words(), index,
                            is_surely_written, has_doubtful_result(source_.instructions[index]));
      }
    });
  }
  merge_copies();
  registers_ = allocator_.allocate(linker_.program(), function_);
  for (const auto& [number, offset, is_result] : passed_registers_) {
    (is_result ? function_.register_results : function_.register_parameters)
        .push_back({registers_[number], offset});
  }
}

/// Compilers copy a register each time that they read its bits as another type.
void FunctionScope::merge_copies() {
  const auto is_plain_name = [](const ptx::Operand& operand) {
    return operand.form == ptx::Operand::Form::name && operand.selector.empty() &&
           operand.value == 0 && !operand.negated;
  };
  for (std::size_t index = 0; index < source_.instructions.size(); ++index) {
    const ptx::Instruction& instruction = source_.instructions[index];
    const std::vector<ptx::Operand>& operands = instruction.operands;
    if (instruction.opcode != "mov" || instruction.guard || operands.size() != 2 ||
        !std::ranges::all_of(operands, is_plain_name)) {
      continue;
    }
    move_to(index);
    const auto copy = number_of(operands[0].name);
    const auto original = number_of(operands[1].name);
    const auto declaration = find_declaration(operands[0].name);
    if (copy && original && declaration && allocator_.try_merge(*copy, *original)) {
      register_numbers_[*declaration] = *original;
    }
  }
}

void FunctionScope::move_to(std::size_t instruction) {
  instruction_ = instruction;
  scope_ = instruction < source_.instructions.size() ? source_.instructions[instruction].scope : 0;
  linker_.program().labels[label_of(instruction)] = linker_.program().steps.size();
}

std::optional<Register> FunctionScope::find_register(std::string_view name) const {
  const auto declaration = find_declaration(name);
  if (!declaration || declaration->variable->space != Space::registers) {
    return std::nullopt;
  }
  if (declaration->variable->elements != 1) {
    throw Unsupported("arrays of registers");
  }
  return registers_[register_numbers_.at(*declaration)];
}

std::optional<std::size_t> FunctionScope::number_of(std::string_view name) const {
  const auto declaration = find_declaration(name);
  if (!declaration || declaration->variable->space != Space::registers) {
    return std::nullopt;
  }
  return register_numbers_.at(*declaration);
}

bool FunctionScope::is_unread(std::string_view name) const {
  const auto number = number_of(name);
  return number && allocator_.is_used_once(*number);
}

bool FunctionScope::try_alias(std::string_view name, Register preset) {
  const auto number = number_of(name);
  const bool can_alias =
      number && allocator_.has_one_value(*number) && registers_[*number].words == preset.words;
  if (can_alias) {
    registers_[*number] = preset;
  }
  return can_alias;
}

bool FunctionScope::may_decide(std::string_view name) {
  if (!deciding_registers_) {
    deciding_registers_ = find_deciding_registers(source_);
  }
  return deciding_registers_->contains(name);
}

Type FunctionScope::type_of(std::string_view name) const {
  const auto declaration = find_declaration(name);
  return declaration ? declaration->variable->type : Type{};
}

Register FunctionScope::stack_pointer() {
  if (!function_.stack_pointer) {
    function_.stack_pointer = frame_pointer.slice(function_.rows++, 1);
  }
  return *function_.stack_pointer;
}

const Symbol* FunctionScope::find_symbol(std::string_view name) {
  const Symbol* symbol = nullptr;
  if (const auto declaration = find_declaration(name); !declaration) {
    symbol = linker_.find(name);
  } else if (const auto found = symbols_.find(declaration->variable); found != symbols_.end()) {
    symbol = &found->second;
  }
  if (symbol != nullptr && symbol->is_unresolved) {
    throw Unsupported("the definition of " + std::string(name));
  }
  if (symbol != nullptr && symbol->function) {
    function_.functions_used.insert(*symbol->function);
  }
  if (symbol != nullptr && symbol->shared_variable) {
    function_.shared_variables_used.insert(*symbol->shared_variable);
  }
  return symbol;
}

std::vector<Slot> FunctionScope::parameters_ending_here() const {
  const std::size_t next = instruction_ + 1;
  std::optional scope = next < source_.instructions.size() ? source_.instructions[next].scope : 0;
  while (scope && *scope != scope_) {
    scope = source_.scopes[*scope].parent;
  }
  if (scope) {
    return {};
  }
  std::vector<Slot> slots;
  for (const ptx::Variable& variable : source_.scopes[scope_].variables) {
    if (variable.space == Space::parameter && !variable.range) {
      slots.push_back({symbols_.at(&variable).address, variable.bytes()});
    }
  }
  return slots;
}

std::optional<Label> FunctionScope::find_label(std::string_view name) const {
  for (std::optional scope = scope_; scope; scope = source_.scopes[*scope].parent) {
    const auto& labels = source_.scopes[*scope].labels;
    if (const auto found = labels.find(name); found != labels.end()) {
      return label_of(found->second);
    }
  }
  return std::nullopt;
}

const std::vector<ptx::Operand>* FunctionScope::find_branch_table(std::string_view name) const {
  for (std::optional scope = scope_; scope; scope = source_.scopes[*scope].parent) {
    const auto& tables = source_.scopes[*scope].branch_tables;
    if (const auto found = tables.find(name); found != tables.end()) {
      return &found->second;
    }
  }
  return nullptr;
}

std::optional<FunctionScope::Declaration> FunctionScope::find_declaration(
    std::string_view name) const {
  for (std::optional scope = scope_; scope; scope = source_.scopes[*scope].parent) {
    if (const auto found = find_in(*scope, name)) {
      return found;
    }
  }
  return find_in(source_.scopes.size(), name);
}

std::optional<FunctionScope::Declaration> FunctionScope::find_in(std::size_t scope,
                                                                 std::string_view name) const {
  constexpr std::size_t max_digits = 20;
  const std::size_t digits = name.size() - (name.find_last_not_of("0123456789") + 1);
  std::optional<Declaration> latest;
  for (std::size_t count = 0; count <= std::min(digits, max_digits); ++count) {
    const auto [first, end] = declarations_[scope].equal_range(name.substr(0, name.size() - count));
    for (auto entry = first; entry != end; ++entry) {
      const ptx::Variable* const variable = entry->second;
      const auto index = variable->index_of(name);
      if (index && variable->visible_from <= instruction_ &&
          (!latest || variable->visible_from >= latest->variable->visible_from)) {
        latest = Declaration{variable, *index};
      }
    }
  }
  return latest;
}

}  // namespace kerndiff::emulator
