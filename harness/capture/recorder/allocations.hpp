#pragma once

// The memory that a kernel may be given. A list of our own is needed because data is searched for
// pointers, and asking the driver about each word would be far too slow.

#include <cstdint>
#include <string>
#include <vector>

namespace kerndiff::capture {

struct Allocation {
  enum class Kind {
    device,
    /// Pinned or registered.
    host,
    /// From cuMemMap. Neighbours of this kind are one array to a kernel.
    mapping,
    variable,
  };

  /// As a kernel sees it.
  std::uint64_t address = 0;
  std::uint64_t size = 0;
  Kind kind = Kind::device;
  const char* host_address = nullptr;
  /// Of a variable, the Module that defines it and its symbol.
  const void* module = nullptr;
  std::string symbol;

  std::uint64_t end() const { return address + size; }
};

/// It replaces those that it overlaps, which went with their context.
void track(const Allocation& allocation);

void forget_variables_of(const void* module);

/// In rising order of address.
std::vector<Allocation> tracked_allocations();

/// The size of the allocation that holds the address, or 0.
std::uint64_t allocation_size_at(std::uint64_t address);

}  // namespace kerndiff::capture
