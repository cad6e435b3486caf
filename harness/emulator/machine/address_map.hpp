#pragma once

// Where everything lies. Addresses are fixed, so fault reports repeat, and no two spaces share
// any, so an address that is used in the wrong space faults.

#include <cstddef>
#include <cstdint>
#include <string>

#include "harness/ptx/type.hpp"

namespace kerndiff::emulator {

using ptx::Space;
using ptx::Type;

using Address = std::uint64_t;

/// What the driver sets aside in each block from sm_80 on, and cooperative groups use.
inline constexpr Address reserved_shared_address = 0x400;
inline constexpr Address reserved_shared_size = 1 << 10;

inline constexpr Address first_dynamic_shared_address = 0x0001'0000;
inline constexpr Address first_static_shared_address = 0x0010'0000;
inline constexpr Address first_constant_address = 0x4000'0000;
inline constexpr Address first_parameter_address = 0x6000'0000;
inline constexpr Address first_local_address = 0x7000'0000;
inline constexpr Address first_function_address = 0x0f00'0000'0000;

/// Memory that the host can see has its host address on the device too, so the device's own lies
/// where Linux maps nothing: first within the 47 bits that a GPU's addresses have, and when the
/// gaps have used that up, above all that a process can have.
inline constexpr Address first_global_address = 0x4000'0000'0000;
inline constexpr Address end_of_low_global_addresses = 0x5000'0000'0000;
inline constexpr Address first_high_global_address = Address{1} << 57;

/// A wgmma's descriptor holds only so much of a shared address.
inline constexpr Address descriptor_reach = Address{1} << 18;

inline constexpr Address function_spacing = 16;
/// The unmapped space after a shared or constant variable, and after a global buffer.
inline constexpr Address variable_gap = Address{1} << 16;
inline constexpr Address buffer_gap = Address{1} << 30;
inline constexpr Address window_size = Address{1} << 40;

/// What turns an address in `space` into a generic one.
constexpr Address window_of(Space space) {
  const bool is_generic = space == Space::generic || space == Space::global;
  return is_generic ? 0 : static_cast<Address>(space) * window_size;
}

constexpr Space space_of(Address generic) {
  for (const Space space : {Space::constant, Space::shared, Space::local, Space::parameter}) {
    if (generic - window_of(space) < window_size) {
      return space;
    }
  }
  return Space::global;
}

/// Whether a generic address that the host was given is one that only the device can use.
constexpr bool is_device_only(Address generic) {
  return space_of(generic) == Space::constant || generic >= first_high_global_address ||
         (generic >= first_global_address && generic < end_of_low_global_addresses);
}

/// A buffer or a variable. Its bytes are stored elsewhere.
struct Region {
  Address address = 0;  ///< Within its own space.
  std::uint64_t size = 0;
  std::string name;
  std::byte* data = nullptr;

  bool holds(Address first, std::uint64_t bytes) const {
    return first - address <= size && bytes <= size - (first - address);
  }
};

}  // namespace kerndiff::emulator
