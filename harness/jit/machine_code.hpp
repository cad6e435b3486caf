#pragma once

// A cubin as an ELF file. Its instructions are only counted in bytes and hashed.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace kerndiff {

struct MachineCode {
  /// Of all its functions.
  std::uint64_t bytes = 0;
  /// Of its functions and its constant data, whatever their names and their order.
  std::string digest;
};

/// Nothing if it is no ELF file.
std::optional<MachineCode> read_machine_code(std::string_view cubin);

}  // namespace kerndiff
