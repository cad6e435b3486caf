#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>

#include "harness/emulator/machine/address_map.hpp"
#include "harness/emulator/machine/texture.hpp"

namespace kerndiff::emulator {

/// Fills whole words and a tail with the unwritten pattern.
void fill_unwritten(std::byte* data, std::size_t size);

/// The regions of one state space, with their bytes.
class AddressSpace {
 public:
  /// Who may release a region.
  enum class Owner { host, module, device_heap };

  AddressSpace(Address first_address, Address gap) : first_address_(first_address), gap_(gap) {}

  /// Places a region after the highest one, so addresses depend only on what is still allocated.
  /// A module's starts as zeros, and any other as unwritten. A large one takes neither time nor
  /// memory until it is touched.
  const Region& allocate(std::uint64_t size, std::string name, Owner owner);
  /// Zeros that the host can use too, at the same address.
  const Region& allocate_host_visible(std::uint64_t size, std::string name, Owner owner);
  /// Adds a region whose bytes the caller keeps: the host's own, or a part of a reserved range.
  void adopt(Region region, Owner owner);
  /// Returns its size, or nothing if `owner` has no region that starts there.
  std::optional<std::uint64_t> release(Address address, Owner owner);
  void release_all(Owner owner);

  /// Sets addresses aside as `allocate` would, with nothing at them.
  Address reserve(std::uint64_t size, std::uint64_t alignment);
  void unreserve(Address address);

  /// The region that holds `address`, or else the closest one. Null if there is none at all.
  const Region* nearest(Address address) const;

 private:
  struct Free {
    void operator()(std::byte* bytes) const;
    /// 0 for bytes from malloc.
    std::size_t mapped_size;
  };
  using Bytes = std::unique_ptr<std::byte, Free>;

  struct Allocation {
    Region region;
    Owner owner;
    Bytes bytes;
  };

  static Bytes map_zeros(std::size_t size);
  static Bytes new_bytes(std::size_t size, bool is_unwritten);
  const Region& add(Region region, Owner owner, Bytes bytes);

  Address first_address_;
  Address gap_;
  std::map<Address, Allocation> allocations_;
  /// From the start to the end of each range that `allocate` or `reserve` has placed.
  std::map<Address, Address> placed_;
};

/// The most stack that a GPU gives a thread.
inline constexpr std::uint64_t max_stack_bytes = 512 << 10;

/// What cuCtxSetLimit sets, with a driver's defaults.
struct DeviceLimits {
  std::uint64_t stack_bytes = 1 << 10;
  std::uint64_t heap_bytes = 8 << 20;
  /// It has no effect, since the emulator prints at once.
  std::uint64_t print_buffer_bytes = 1 << 20;
};

/// What outlives a launch.
struct DeviceMemory {
  DeviceLimits limits;
  AddressSpace global{first_global_address, buffer_gap};
  AddressSpace constant{first_constant_address, variable_gap};
  /// By handle, with the surfaces among them.
  std::map<std::uint64_t, Texture> textures;
  std::uint64_t heap_bytes_in_use = 0;
  std::uint64_t grids_launched = 0;
  /// Whether some bytes may have two host addresses, which hides conflicts between host threads.
  bool has_aliases = false;
};

/// How far `address` is from the nearest byte of `region`.
constexpr std::uint64_t distance(const Region& region, Address address) {
  if (address < region.address) {
    return region.address - address;
  }
  return address - region.address < region.size ? 0 : address - region.address - region.size + 1;
}

}  // namespace kerndiff::emulator
