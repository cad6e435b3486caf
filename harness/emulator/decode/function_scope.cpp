#include "harness/emulator/decode/function_scope.hpp"

#include <algorithm>
#include <charconv>

#include "harness/emulator/error.hpp"
#include "harness/emulator/machine/local_memory.hpp"

namespace kerndiff::emulator {
namespace {

/// Which of the names that `variable` declares is `name`, if any.
std::optional<std::uint64_t> match(const syntax::Variable& variable, std::string_view name) {
  if (!variable.range) {
    return variable.name == name ? std::optional<std::uint64_t>(0) : std::nullopt;
  }
  if (!name.starts_with(variable.name)) {
    return std::nullopt;
  }
  std::uint64_t index = 0;
  const char* const end = name.data() + name.size();
  const auto result = std::from_chars(name.data() + variable.name.size(), end, index);
  const bool is_in_range = result.ec == std::errc{} && result.ptr == end && index < *variable.range;
  return is_in_range ? std::optional(index) : std::nullopt;
}

}  // namespace

FunctionScope::FunctionScope(Linker& linker, const syntax::Function& source, Function& function)
    : linker_(linker),
      source_(source),
      function_(function),
      first_label_(linker.program().labels.size()),
      starts_run_(source.instructions.size() + 1) {
  linker.program().labels.resize(first_label_ + starts_run_.size());
  lay_out_signature();
  lay_out_variables();
  for (const syntax::Scope& scope : source.scopes) {
    for (const auto& [name, instruction] : scope.labels) {
      starts_run_[instruction] = instruction != 0;
    }
  }
  for (std::size_t index = 0; index < source.instructions.size(); ++index) {
    if (source.instructions[index].opcode.starts_with("br")) {
      starts_run_[index + 1] = true;
    }
  }
}

void FunctionScope::lay_out_signature() {
  std::uint64_t end = 0;
  for (const auto* list : {&source_.results, &source_.parameters}) {
    for (const syntax::Variable& variable : *list) {
      if (variable.space != Space::parameter) {
        function_.missing_feature = "parameters in registers";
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

void FunctionScope::lay_out_variables() {
  function_.variables_end = function_.signature_end;
  for (const syntax::Scope& scope : source_.scopes) {
    for (const syntax::Variable& variable : scope.variables) {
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
  for (const syntax::Scope& scope : source_.scopes) {
    std::uint64_t end = scope.parent ? scope_ends[*scope.parent] : function_.variables_end;
    for (const syntax::Variable& variable : scope.variables) {
      if (variable.space == Space::parameter && !variable.range) {
        end = round_up(end, LocalMemory::chunk_size);
        place_in_frame(variable, end);
      }
    }
    scope_ends.push_back(end);
    function_.frame_end = std::max(function_.frame_end, end);
  }
}

void FunctionScope::place_in_frame(const syntax::Variable& variable, std::uint64_t& end) {
  const Address offset = round_up(end, variable.alignment);
  symbols_[&variable] = {variable.space, offset, variable.bytes(), true};
  end = offset + variable.bytes();
  Program& program = linker_.program();
  program.frame_alignment = std::max(program.frame_alignment, variable.alignment);
}

void FunctionScope::move_to(std::size_t instruction) {
  for (RegisterState* state : just_written_) {
    state->written_in = run_;
    // Every path goes through the first run.
    state->needs_no_more_watching |= run_ == 0;
  }
  just_written_.clear();
  instruction_ = instruction;
  scope_ = instruction < source_.instructions.size() ? source_.instructions[instruction].scope : 0;
  run_ += starts_run_[instruction] ? 1 : 0;
  linker_.program().labels[label_of(instruction)] = linker_.program().steps.size();
}

std::optional<Register> FunctionScope::register_to_read(std::string_view name) {
  RegisterState* state = find_register(name);
  if (state == nullptr) {
    return std::nullopt;
  }
  if (!state->needs_no_more_watching && state->written_in != run_) {
    function_.doubtful_registers.push_back(state->rows);
    state->needs_no_more_watching = true;
  }
  return state->rows;
}

std::optional<Register> FunctionScope::register_to_write(std::string_view name) {
  RegisterState* state = find_register(name);
  if (state == nullptr) {
    return std::nullopt;
  }
  if (!source_.instructions[instruction_].guard) {
    just_written_.push_back(state);
  }
  return state->rows;
}

bool FunctionScope::is_predicate(std::string_view name) const {
  const auto declaration = find_declaration(name);
  return declaration && declaration->variable->type.name == "pred";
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

std::optional<Label> FunctionScope::find_label(std::string_view name) const {
  for (std::optional scope = scope_; scope; scope = source_.scopes[*scope].parent) {
    const auto& labels = source_.scopes[*scope].labels;
    if (const auto found = labels.find(name); found != labels.end()) {
      return label_of(found->second);
    }
  }
  return std::nullopt;
}

const std::vector<syntax::Operand>* FunctionScope::find_branch_table(std::string_view name) const {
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
  const auto search = [&](const std::vector<syntax::Variable>& variables) {
    std::optional<Declaration> latest;
    for (const syntax::Variable& variable : variables) {
      if (const auto index = match(variable, name);
          index && variable.visible_from <= instruction_) {
        latest = Declaration{&variable, *index};
      }
    }
    return latest;
  };
  for (std::optional scope = scope_; scope; scope = source_.scopes[*scope].parent) {
    if (const auto found = search(source_.scopes[*scope].variables)) {
      return found;
    }
  }
  const auto parameter = search(source_.parameters);
  return parameter ? parameter : search(source_.results);
}

FunctionScope::RegisterState* FunctionScope::find_register(std::string_view name) {
  const auto declaration = find_declaration(name);
  if (!declaration || declaration->variable->space != Space::registers) {
    return nullptr;
  }
  if (declaration->variable->elements != 1) {
    throw Unsupported("vector registers");
  }
  const auto [entry, is_new] = registers_.try_emplace(*declaration);
  if (is_new) {
    const unsigned words = declaration->variable->type.words();
    entry->second.rows = frame_pointer.slice(function_.rows, words);
    function_.rows += words;
  }
  return &entry->second;
}

}  // namespace kerndiff::emulator
