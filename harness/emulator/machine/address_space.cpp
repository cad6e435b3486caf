#include "harness/emulator/machine/address_space.hpp"

#include <sys/mman.h>
#include <unistd.h>
#include <algorithm>
#include <cstdlib>
#include <cstring>
#include <new>
#include <vector>

#include "harness/emulator/machine/lanes.hpp"

namespace kerndiff::emulator {
namespace {

constexpr std::size_t pattern_file_bytes = 2 << 20;
constexpr std::size_t huge_page_bytes = 2 << 20;
constexpr std::size_t least_lazy_bytes = 32 << 20;
/// After memory that the host can see. It belongs to no region, so that an overrun faults.
constexpr std::size_t host_visible_gap = 1 << 20;

/// Maps one small file of the unwritten pattern again and again, copy on write.
bool map_unwritten(std::byte* data, std::size_t size) {
  std::vector<std::byte> pattern(pattern_file_bytes);
  fill_unwritten(pattern.data(), pattern.size());
  const int file = memfd_create("kerndiff-unwritten", MFD_CLOEXEC);
  bool is_mapped = write(file, pattern.data(), pattern.size()) == std::ssize(pattern);
  for (std::size_t offset = 0; is_mapped && offset < size; offset += pattern.size()) {
    is_mapped = mmap(data + offset, std::min(pattern.size(), size - offset), PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_FIXED | MAP_NORESERVE, file, 0) != MAP_FAILED;
  }
  close(file);
  return is_mapped;
}

}  // namespace

void fill_unwritten(std::byte* data, std::size_t size) {
  const std::size_t tail = size % sizeof(Word);
  for (std::size_t offset = 0; offset < size - tail; offset += sizeof(Word)) {
    std::memcpy(data + offset, &unwritten_word, sizeof(Word));
  }
  if (tail != 0) {
    std::memcpy(data + size - tail, &unwritten_word, tail);
  }
}

void AddressSpace::Free::operator()(std::byte* bytes) const {
  if (mapped_size == 0) {
    std::free(bytes);
  } else {
    munmap(bytes, mapped_size);
  }
}

AddressSpace::Bytes AddressSpace::map_zeros(std::size_t size) {
  void* const data = mmap(nullptr, size, PROT_READ | PROT_WRITE,
                          MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (data == MAP_FAILED) {
    throw std::bad_alloc();
  }
  return {static_cast<std::byte*>(data), Free{size}};
}

AddressSpace::Bytes AddressSpace::new_bytes(std::size_t size, bool is_unwritten) {
  if (size >= (is_unwritten ? least_lazy_bytes : huge_page_bytes)) {
    Bytes bytes = map_zeros(size);
    if (is_unwritten && !map_unwritten(bytes.get(), size)) {
      throw std::bad_alloc();
    }
    return bytes;
  }
  // The bytes of a warp should fill whole lines of the cache, and threads stride across pages.
  const std::size_t unit = size < huge_page_bytes ? cache_line : huge_page_bytes;
  const std::size_t room = round_up(std::max<std::size_t>(size, 1), unit);
  Bytes bytes(static_cast<std::byte*>(std::aligned_alloc(unit, room)), Free{0});
  if (bytes == nullptr) {
    throw std::bad_alloc();
  }
  if (unit == huge_page_bytes) {
    madvise(bytes.get(), size, MADV_HUGEPAGE);
  }
  if (is_unwritten) {
    fill_unwritten(bytes.get(), size);
  } else {
    std::fill_n(bytes.get(), size, std::byte{0});
  }
  return bytes;
}

const Region& AddressSpace::add(Region region, Owner owner, Bytes bytes) {
  Allocation& allocation = allocations_[region.address];
  allocation = {std::move(region), owner, std::move(bytes)};
  return allocation.region;
}

const Region& AddressSpace::allocate(std::uint64_t size, std::string name, Owner owner) {
  Bytes bytes = new_bytes(size, owner != Owner::module);
  Region region{reserve(size, gap_), size, std::move(name), bytes.get()};
  return add(std::move(region), owner, std::move(bytes));
}

const Region& AddressSpace::allocate_host_visible(std::uint64_t size, std::string name,
                                                  Owner owner) {
  Bytes bytes = map_zeros(size + host_visible_gap);
  Region region{reinterpret_cast<Address>(bytes.get()), size, std::move(name), bytes.get()};
  return add(std::move(region), owner, std::move(bytes));
}

void AddressSpace::adopt(Region region, Owner owner) {
  add(std::move(region), owner, {});
}

Address AddressSpace::reserve(std::uint64_t size, std::uint64_t alignment) {
  const Address first_free =
      placed_.empty() ? first_address_ : round_up(placed_.rbegin()->second, gap_) + gap_;
  Address address = round_up(first_free, alignment);
  if (address < first_high_global_address && address + size + gap_ > end_of_low_global_addresses) {
    address = first_high_global_address;
  }
  placed_[address] = address + size;
  return address;
}

void AddressSpace::unreserve(Address address) {
  placed_.erase(address);
}

std::optional<std::uint64_t> AddressSpace::release(Address address, Owner owner) {
  const auto found = allocations_.find(address);
  if (found == allocations_.end() || found->second.owner != owner) {
    return std::nullopt;
  }
  const std::uint64_t size = found->second.region.size;
  // An adopted region may start where a reserved range does, which outlives it.
  if (found->second.bytes != nullptr) {
    unreserve(address);
  }
  allocations_.erase(found);
  return size;
}

void AddressSpace::release_all(Owner owner) {
  for (auto next = allocations_.begin(); next != allocations_.end();) {
    release(next++->first, owner);
  }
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
