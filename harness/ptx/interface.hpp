#pragma once

// What a module shows to the host and needs from a driver. It is read from any text.

#include <array>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/ptx/type.hpp"

namespace kerndiff {

struct Parameter {
  /// Without its dot: "u64", "f32", or "b8" for a struct.
  std::string ptx_type;
  std::size_t size = 0;
  /// Set only where the PTX says so, which older compilers never do.
  bool is_pointer = false;
  std::string name;
};

struct Kernel {
  using Extents = std::array<std::uint32_t, 3>;

  std::string symbol;
  std::vector<Parameter> parameters;
  /// Each of these is what its head demands, if anything.
  std::optional<Extents> block;
  std::optional<Extents> largest_block;
  std::optional<Extents> cluster;
};

/// A `__device__` or `__constant__` variable.
struct ModuleVariable {
  std::string symbol;
  /// Either `global` or `constant`.
  ptx::Space space = ptx::Space::global;
  /// In bytes.
  std::size_t size = 0;
};

std::vector<Kernel> kernels_in(std::string_view text);

/// Those that the module defines, in the order of the text.
std::vector<ModuleVariable> variables_in(std::string_view text);

/// The functions that a kernel can reach, and that neither the module nor a driver defines.
std::vector<std::string> unresolved_functions(std::string_view text);

/// The arch that the module is for, such as "sm_80", or "" if it does not say.
std::string target_of(std::string_view text);

/// Its version of PTX, such as "8.5", or "" if it does not say.
std::string ptx_version_of(std::string_view text);

}  // namespace kerndiff
