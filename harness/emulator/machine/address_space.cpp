#include "harness/emulator/machine/address_space.hpp"

#include <algorithm>
#include <cstring>
#include <new>

#include "harness/emulator/machine/lanes.hpp"

namespace kerndiff::emulator {

void fill_unwritten(std::byte* data, std::size_t size) {
  const std::size_t tail = size % sizeof(Word);
  for (std::size_t offset = 0; offset < size - tail; offset += sizeof(Word)) {
    std::memcpy(data + offset, &unwritten_word, sizeof(Word));
  }
  if (tail != 0) {
    std::memcpy(data + size - tail, &unwritten_word, tail);
  }
}

const Region& AddressSpace::allocate(std::uint64_t size, std::string name, Owner owner) {
  Address address = first_address_;
  if (!allocations_.empty()) {
    const Region& highest = allocations_.rbegin()->second.region;
    address = round_up(highest.address + highest.size, gap_) + gap_;
  }
  Bytes bytes(static_cast<std::byte*>(std::calloc(std::max<std::uint64_t>(size, 1), 1)));
  if (bytes == nullptr) {
    throw std::bad_alloc();
  }
  if (owner != Owner::module) {
    fill_unwritten(bytes.get(), size);
  }
  Allocation& allocation = allocations_[address];
  allocation = {{address, size, std::move(name), bytes.get()}, owner, std::move(bytes)};
  return allocation.region;
}

std::optional<std::uint64_t> AddressSpace::release(Address address, Owner owner) {
  const auto found = allocations_.find(address);
  if (found == allocations_.end() || found->second.owner != owner) {
    return std::nullopt;
  }
  const std::uint64_t size = found->second.region.size;
  allocations_.erase(found);
  return size;
}

void AddressSpace::release_all(Owner owner) {
  std::erase_if(allocations_, [&](const auto& entry) { return entry.second.owner == owner; });
}

const Region* AddressSpace::nearest(Address address) const {
  const auto next = allocations_.upper_bound(address);
  const Region* above = next == allocations_.end() ? nullptr : &next->second.region;
  const Region* below = next == allocations_.begin() ? nullptr : &std::prev(next)->second.region;
  if (above == nullptr || below == nullptr) {
    return above == nullptr ? below : above;
  }
  return distance(*above, address) < distance(*below, address) ? above : below;
}

}  // namespace kerndiff::emulator
