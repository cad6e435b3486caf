#include "harness/emulator/decode/linker.hpp"

#include <fmt/core.h>
#include <algorithm>
#include <cstring>

#include "harness/emulator/decode/special_registers.hpp"
#include "harness/emulator/error.hpp"

namespace kerndiff::emulator {
namespace {

/// For all the global and constant variables of a module.
constexpr std::uint64_t max_variable_bytes = std::uint64_t{1} << 30;

/// NVVM widens a load as far as a variable's alignment allows: three bytes aligned to 16 are read
/// as four. So that much padding, up to the widest such load, belongs to the variable.
std::uint64_t padded_bytes(const ptx::Variable& variable) {
  constexpr std::uint64_t widest_load = 16;
  return round_up(variable.bytes(), std::clamp<std::uint64_t>(variable.alignment, 1, widest_load));
}

}  // namespace

void Linker::link(const ptx::Module& module) {
  symbols_["%reserved_smem_offset_1"] = {.space = Space::shared,
                                         .address = reserved_shared_address,
                                         .shared_variable = program_.shared_variables.size()};
  program_.shared_variables.push_back(
      {reserved_shared_address, reserved_shared_size, "reserved area"});
  for (const ptx::Function& function : module.functions) {
    declare(function);
    has_descriptors_ |=
        std::ranges::count(function.instructions, "wgmma", &ptx::Instruction::opcode) > 0;
  }
  for (const auto& [alias, target] : module.aliases) {
    if (const Symbol* symbol = find(target)) {
      symbols_[alias] = *symbol;
    }
  }
  for (const ptx::Variable& variable : module.variables) {
    const Symbol* earlier = find(variable.name);
    if (earlier == nullptr || earlier->is_unresolved) {
      symbols_[variable.name] = place(variable);
    } else if (!variable.is_extern) {
      throw InvalidPtx(variable.line, fmt::format("{} is defined twice", variable.name));
    }
  }
  for (const ptx::Variable& variable : module.variables) {
    initialize(variable, symbols_.at(variable.name));
  }
}

Symbol Linker::define_private(const ptx::Variable& variable) {
  const Symbol symbol = place(variable);
  initialize(variable, symbol);
  return symbol;
}

const Symbol* Linker::find(std::string_view name) const {
  const auto found = symbols_.find(name);
  return found == symbols_.end() ? nullptr : &found->second;
}

Register Linker::constant(std::uint64_t value, unsigned words) {
  const Register next = Register{.row = program_.fixed_rows}.slice(0, words);
  const auto [entry, is_new] = constants_.try_emplace({value, words}, next);
  for (unsigned word = 0; is_new && word < words; ++word) {
    const Word part = word < 2 ? static_cast<Word>(value >> (word * 32)) : 0;
    program_.presets.push_back(
        {.row = {.row = program_.fixed_rows++},
         .value = [part](const LaunchShape&, std::uint64_t) { return part; }});
  }
  return entry->second;
}

Register Linker::parameter(std::uint64_t offset, unsigned words) {
  const Register next = Register{.row = program_.fixed_rows}.slice(0, words);
  const auto [entry, is_new] = parameters_.try_emplace({offset, words}, next);
  for (unsigned word = 0; is_new && word < words; ++word) {
    program_.presets.push_back(
        {.row = {.row = program_.fixed_rows++}, .parameter_offset = offset + word * sizeof(Word)});
  }
  return entry->second;
}

std::optional<Register> Linker::special_register(const std::string& name) {
  const auto* found = std::ranges::find(special::registers, name, &SpecialRegister::name);
  if (found == special::registers.end()) {
    return std::nullopt;
  }
  const auto [entry, is_new] = special_registers_.try_emplace(name, Register{program_.fixed_rows});
  if (is_new) {
    program_.presets.push_back({{.row = program_.fixed_rows++}, found->varies, found->value});
  }
  return entry->second;
}

void Linker::declare(const ptx::Function& function) {
  const std::size_t index = program_.functions.size();
  const Symbol symbol{.address = first_function_address + index * function_spacing,
                      .function = index};
  const auto [entry, is_new] = symbols_.try_emplace(function.name, symbol);
  if (is_new) {
    program_.functions.push_back({.name = std::string(function.name)});
  }
  Function& declared = program_.functions[*entry->second.function];
  if (!function.scopes.empty() && std::exchange(declared.is_defined, true)) {
    throw InvalidPtx(function.line, fmt::format("{} is defined twice", function.name));
  }
  declared.is_kernel = function.is_kernel;
}

Symbol Linker::place(const ptx::Variable& variable) {
  if (variable.space == Space::shared) {
    return place_shared(variable);
  }
  const bool is_storable = variable.space == Space::global || variable.space == Space::constant;
  if (variable.is_extern || !is_storable || variable.range) {
    return {.space = variable.space, .is_unresolved = true};
  }
  variable_bytes_ += variable.bytes();
  if (variable_bytes_ > max_variable_bytes) {
    throw Unsupported(fmt::format("room for the array {}", variable.name));
  }
  AddressSpace& storage = storage_of(variable.space);
  const auto allocate = variable.is_managed && variable.space == Space::global
                            ? &AddressSpace::allocate_host_visible
                            : &AddressSpace::allocate;
  const Region& region =
      (storage.*allocate)(padded_bytes(variable), fmt::format("variable {}", variable.name),
                          AddressSpace::Owner::module);
  placements_.push_back({&storage, region.address});
  return {.space = variable.space, .address = region.address, .size = region.size};
}

Symbol Linker::place_shared(const ptx::Variable& variable) {
  if (variable.is_extern) {
    return {.space = Space::shared, .address = first_dynamic_shared_address};
  }
  const Symbol symbol{.space = Space::shared,
                      .address = take_shared_address(variable),
                      .size = padded_bytes(variable),
                      .shared_variable = program_.shared_variables.size()};
  program_.shared_variables.push_back(
      {symbol.address, symbol.size, fmt::format("variable {}", variable.name)});
  return symbol;
}

/// For descriptors, variables go downward from the dynamic block, with small gaps.
Address Linker::take_shared_address(const ptx::Variable& variable) {
  constexpr Address small_gap = 1024;
  const Address room = round_up(padded_bytes(variable), small_gap) + small_gap;
  if (!has_descriptors_) {
    return std::exchange(
        next_shared_address_,
        round_up(next_shared_address_ + padded_bytes(variable), variable_gap) + variable_gap);
  }
  if (room + reserved_shared_address + reserved_shared_size > lowest_shared_address_) {
    // The variables of another kernel may well have the same low bits.
    next_shared_address_ += descriptor_reach;
    page_of_descriptors_ = next_shared_address_;
    lowest_shared_address_ = first_dynamic_shared_address;
  }
  lowest_shared_address_ -= std::min(room, lowest_shared_address_);
  return page_of_descriptors_ + lowest_shared_address_;
}

void Linker::initialize(const ptx::Variable& variable, const Symbol& symbol) {
  if (variable.initializers.empty()) {
    return;
  }
  if (symbol.is_unresolved || variable.is_extern || symbol.space == Space::shared) {
    throw InvalidPtx(variable.line, fmt::format("{} cannot have an initial value", variable.name));
  }
  std::byte* const data = storage_of(symbol.space).nearest(symbol.address)->data;
  for (const ptx::Initializer& initializer : variable.initializers) {
    const std::uint64_t value = evaluate(initializer, variable);
    std::memcpy(data + initializer.element * variable.type.bytes(), &value,
                std::min<std::size_t>(variable.type.bytes(), sizeof value));
  }
}

std::uint64_t Linker::evaluate(const ptx::Initializer& initializer, const ptx::Variable& variable) {
  const ptx::Operand& operand = initializer.operand;
  std::uint64_t value = operand.literal(variable.type.bytes());
  if (operand.form == ptx::Operand::Form::name) {
    const Symbol* symbol = find(operand.name);
    if (symbol == nullptr) {
      throw InvalidPtx(variable.line, fmt::format("{} is not declared", operand.name));
    }
    if (symbol->is_unresolved) {
      throw Unsupported(fmt::format("the external variable {}", operand.name));
    }
    if (symbol->function) {
      program_.escaped_functions.insert(*symbol->function);
    }
    value += symbol->address + (initializer.generic ? window_of(symbol->space) : 0);
  }
  return initializer.mask == 0 ? 0
                               : (value & initializer.mask) >> std::countr_zero(initializer.mask);
}

AddressSpace& Linker::storage_of(Space space) {
  return space == Space::global ? memory_.global : memory_.constant;
}

}  // namespace kerndiff::emulator
