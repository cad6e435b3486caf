#pragma once

// The DWARF that a debug build carries in its PTX, as lists of bytes. It is the one place that has
// a kernel's names and types as NVRTC sees them, whatever macros and templates stand in the way.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

namespace kerndiff {

/// These have DWARF's numbers.
enum class DebugTag : std::uint16_t {
  array = 0x01,
  class_type = 0x02,
  enumeration = 0x04,
  parameter = 0x05,
  member = 0x0d,
  pointer = 0x0f,
  reference = 0x10,
  structure = 0x13,
  alias = 0x16,
  union_type = 0x17,
  inheritance = 0x1c,
  subrange = 0x21,
  base = 0x24,
  constant = 0x26,
  function = 0x2e,
  variable = 0x34,
  volatile_type = 0x35,
  restricted = 0x37,
};

struct DebugEntry {
  DebugTag tag{};
  std::string name;
  std::string symbol;
  /// The places of other entries, or 0.
  std::uint64_t type = 0;
  std::uint64_t origin = 0;
  std::vector<std::uint64_t> children;
  std::uint64_t size = 0;
  std::uint64_t encoding = 0;
  /// Of a member.
  std::uint64_t offset = 0;
  /// Of a subrange.
  std::uint64_t count = 0;
  bool is_declaration = false;
};

/// By their places.
using DebugInfo = std::map<std::uint64_t, DebugEntry>;

/// Empty if the PTX has none, or has it in a form that NVIDIA's compilers do not write.
DebugInfo read_debug_info(std::string_view ptx);

}  // namespace kerndiff
