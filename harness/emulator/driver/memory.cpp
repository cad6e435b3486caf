#include "harness/emulator/driver/memory.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "harness/emulator/driver/device.hpp"
#include "harness/emulator/driver/state.hpp"

namespace kerndiff::emulator {
namespace {

/// Programs size their buffers by the free memory, and the host pays for all that they touch. So
/// less is reported than can be had, as on a card that others use too.
constexpr std::uint64_t free_bytes_at_first = std::uint64_t{4} << 30;
constexpr std::uint64_t least_free_bytes = std::uint64_t{256} << 20;

[[noreturn]] void refuse_range(Address address, std::uint64_t size) {
  throw Error(CUDA_ERROR_INVALID_VALUE,
              fmt::format("the {} bytes at {:#x} are not all in one buffer", size, address));
}

[[noreturn]] void refuse_size(std::uint64_t size) {
  throw Error(CUDA_ERROR_OUT_OF_MEMORY, fmt::format("a buffer cannot have {} bytes", size));
}

}  // namespace

void Pool::trim_to(std::uint64_t bytes) {
  reserved = std::max(used, std::min(reserved, bytes));
}

Buffer& Memory::allocate(Buffer buffer) {
  const std::uint64_t size = buffer.size;
  require(size > 0, "a buffer cannot be empty");
  Pool* const pool = pools.find(buffer.pool);
  const bool is_on_device = buffer.kind == Buffer::Kind::device;
  if (size > device_memory_bytes - (is_on_device ? bytes_in_use_ : 0) ||
      (pool != nullptr && pool->max_bytes != 0 && pool->used + size > pool->max_bytes)) {
    refuse_size(size);
  }
  constexpr auto owner = AddressSpace::Owner::host;
  if (is_on_device) {
    buffer.address = device.global.allocate(size, "buffer", owner).address;
    charge(size);
  } else {
    const char* const name = buffer.is_host_memory() ? "pinned buffer" : "managed buffer";
    buffer.address = device.global.allocate_host_visible(size, name, owner).address;
  }
  if (pool != nullptr) {
    pool->used += size;
    pool->reserved = std::max(pool->reserved, pool->used);
    pool->most_used = std::max(pool->most_used, pool->used);
    pool->most_reserved = std::max(pool->most_reserved, pool->reserved);
  }
  return add(std::move(buffer));
}

Buffer& Memory::add(Buffer buffer) {
  buffer.id = next_id_++;
  Buffer& place = buffers_[buffer.address];
  place = std::move(buffer);
  return place;
}

void Memory::release(const Buffer& buffer) {
  const Address address = buffer.address;
  if (!buffer.is_variable) {
    device.global.release(address, AddressSpace::Owner::host);
    refund(buffer.kind == Buffer::Kind::device ? buffer.size : 0);
  }
  if (Pool* const pool = pools.find(buffer.pool)) {
    pool->used -= buffer.size;
    pool->trim_to(pool->release_threshold);
  }
  buffers_.erase(address);
}

void Memory::release_those_of(CUcontext context) {
  arrays.erase_those_of(context);
  std::erase_if(device.textures,
                [&](const auto& entry) { return entry.second.context == context; });
  for (auto next = buffers_.begin(); next != buffers_.end();) {
    if (const Buffer& buffer = next++->second; buffer.context == context) {
      release(buffer);
    }
  }
}

Buffer* Memory::find(Address address) {
  const auto next = buffers_.upper_bound(address);
  if (next == buffers_.begin()) {
    return nullptr;
  }
  Buffer& buffer = std::prev(next)->second;
  return address == buffer.address || address - buffer.address < buffer.size ? &buffer : nullptr;
}

Buffer& Memory::at(Address address, std::uint64_t size) {
  Buffer* const buffer = find(address);
  if (buffer == nullptr || size > buffer->size - (address - buffer->address)) {
    refuse_range(address, size);
  }
  return *buffer;
}

bool Memory::overlaps(Address address, std::uint64_t size) const {
  const auto next = buffers_.lower_bound(address + size);
  return next != buffers_.begin() &&
         std::prev(next)->first + std::prev(next)->second.size > address;
}

std::span<std::byte> Memory::device_bytes(Address address, std::uint64_t size) {
  if (size == 0) {
    return {};
  }
  const bool is_constant = space_of(address) == Space::constant;
  const AddressSpace& space = is_constant ? device.constant : device.global;
  const Address first = is_constant ? address - window_of(Space::constant) : address;
  std::byte* data = nullptr;
  for (std::uint64_t found = 0; found < size;) {
    const Region* const region = space.nearest(first + found);
    if (region == nullptr || !region->holds(first + found, 1)) {
      refuse_range(address, size);
    }
    std::byte* const piece = region->data + (first + found - region->address);
    data = found == 0 ? piece : data;
    if (piece != data + found) {
      refuse_range(address, size);
    }
    found = region->address + region->size - first;
  }
  return {data, size};
}

std::span<std::byte> Memory::unified_bytes(Address address, std::uint64_t size) {
  // What lies after registered memory may be the host's as well.
  const Buffer* const buffer = find(address);
  if (is_device_only(address) || (buffer != nullptr && buffer->kind != Buffer::Kind::registered)) {
    return device_bytes(address, size);
  }
  require(address != 0 || size == 0, "a pointer argument is null");
  return {reinterpret_cast<std::byte*>(address), size};
}

void Memory::charge(std::uint64_t size) {
  if (size > device_memory_bytes - bytes_in_use_) {
    refuse_size(size);
  }
  bytes_in_use_ += size;
}

std::uint64_t Memory::free_bytes() const {
  const std::uint64_t usual = free_bytes_at_first - std::min(bytes_in_use_, free_bytes_at_first);
  return std::min(std::max(usual, least_free_bytes), device_memory_bytes - bytes_in_use_);
}

}  // namespace kerndiff::emulator
