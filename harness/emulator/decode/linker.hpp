#pragma once

#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/emulator/machine/address_space.hpp"
#include "harness/emulator/machine/program.hpp"
#include "harness/ptx/syntax.hpp"

namespace kerndiff::emulator {

/// A name that has an address.
struct Symbol {
  Space space = Space::generic;  ///< Generic for a function.
  Address address = 0;           ///< An offset, if it is in the frame.
  std::uint64_t size = 0;
  bool in_frame = false;
  bool is_unresolved = false;
  std::optional<std::size_t> function;
  std::optional<std::size_t> shared_variable;
};

/// A global or constant variable's storage, which its module must release.
struct Placement {
  AddressSpace* space;
  Address address;
};

/// Gives addresses to what the functions of a module share: variables, each other, and the rows of
/// the fixed bank. Throws Error.
class Linker {
 public:
  Linker(Program& program, DeviceMemory& memory, std::vector<Placement>& placements)
      : program_(program), memory_(memory), placements_(placements) {}

  /// Declares every function and places every variable at module scope.
  void link(const ptx::Module& module);
  /// For a global, constant or shared variable that a function declares.
  Symbol define_private(const ptx::Variable& variable);

  Program& program() { return program_; }
  const Symbol* find(std::string_view name) const;

  Register constant(std::uint64_t value, unsigned words);
  /// What the running kernel has at this offset of its parameters.
  Register parameter(std::uint64_t offset, unsigned words);
  /// One of the special registers that stay the same for a thread's life, such as `%tid.x`.
  std::optional<Register> special_register(const std::string& name);

 private:
  void declare(const ptx::Function& function);
  Symbol place(const ptx::Variable& variable);
  Symbol place_shared(const ptx::Variable& variable);
  Address take_shared_address(const ptx::Variable& variable);
  void initialize(const ptx::Variable& variable, const Symbol& symbol);
  std::uint64_t evaluate(const ptx::Initializer& initializer, const ptx::Variable& variable);
  AddressSpace& storage_of(Space space);

  Program& program_;
  DeviceMemory& memory_;
  std::vector<Placement>& placements_;
  std::map<std::string_view, Symbol> symbols_;
  std::map<std::pair<std::uint64_t, unsigned>, Register> constants_;
  std::map<std::pair<std::uint64_t, unsigned>, Register> parameters_;
  std::map<std::string, Register> special_registers_;
  Address next_shared_address_ = first_static_shared_address;
  bool has_descriptors_ = false;
  Address page_of_descriptors_ = 0;
  Address lowest_shared_address_ = first_dynamic_shared_address;
  std::uint64_t variable_bytes_ = 0;
};

}  // namespace kerndiff::emulator
