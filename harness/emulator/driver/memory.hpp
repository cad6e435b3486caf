#pragma once

#include <cuda.h>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "harness/emulator/driver/handles.hpp"
#include "harness/emulator/machine/address_space.hpp"

namespace kerndiff::emulator {

/// What a client has said about a page of managed memory. It is only kept, since nothing migrates.
struct PageAdvice {
  enum class Place : std::uint8_t { none, device, host };

  bool is_read_mostly = false;
  bool is_accessed_by_device = false;
  bool is_accessed_by_host = false;
  Place preferred = Place::none;
  Place last_prefetched = Place::none;
};

/// The memory of cuMemCreate: a file in memory, so that it can be mapped twice or exported.
struct PhysicalMemory;

/// A range of addresses that the host has been given.
struct Buffer {
  enum class Kind { device, managed, pinned, registered, mapped };

  Kind kind = Kind::device;
  Address address = 0;
  std::uint64_t size = 0;
  /// Null for memory from a pool and for mappings, which outlive contexts, and for variables.
  CUcontext context = nullptr;
  CUmemoryPool pool = nullptr;
  /// Those of cuMemHostAlloc, or a mapping's CUmemAccess_flags.
  unsigned flags = 0;
  bool is_variable = false;
  bool syncs_operations = false;
  std::uint64_t id = 0;
  /// Empty until there is some.
  std::vector<PageAdvice> advice;
  std::shared_ptr<PhysicalMemory> physical;

  bool is_host_memory() const { return kind == Kind::pinned || kind == Kind::registered; }
};

/// A pool holds no memory back. It keeps the accounts as if it did.
struct Pool {
  CUmemoryPool handle = nullptr;
  Buffer::Kind kind = Buffer::Kind::device;
  /// 0 for no limit.
  std::uint64_t max_bytes = 0;
  std::uint64_t release_threshold = 0;
  std::uint64_t used = 0;
  std::uint64_t most_used = 0;
  std::uint64_t reserved = 0;
  std::uint64_t most_reserved = 0;
  std::map<CUmemPool_attribute, int> reuse_policies;

  void trim_to(std::uint64_t bytes);
};

/// A CUDA array. A GPU keeps its texels in an order of its own, which no program can see.
struct TexelArray {
  CUarray handle = nullptr;
  CUcontext context = nullptr;
  CUDA_ARRAY3D_DESCRIPTOR description{};
  Texels texels;
};

/// All memory, in one space of addresses for every context and the host. A failure throws Error.
class Memory {
 public:
  /// Gives `buffer`, which is device, managed or pinned memory, its address and its bytes.
  Buffer& allocate(Buffer buffer);
  /// Makes a range known whose bytes are someone else's: a variable, a mapping or the host's own.
  Buffer& add(Buffer buffer);
  void release(const Buffer& buffer);
  void release_those_of(CUcontext context);

  /// The buffer that holds `address`. Null if there is none.
  Buffer* find(Address address);
  /// The buffer that holds all of the range.
  Buffer& at(Address address, std::uint64_t size = 1);
  bool overlaps(Address address, std::uint64_t size) const;

  /// Memory that the device can use, which must all lie in one buffer or in adjacent mappings.
  std::span<std::byte> device_bytes(Address address, std::uint64_t size);
  /// The same, or else the host's pageable memory, which cannot be checked.
  std::span<std::byte> unified_bytes(Address address, std::uint64_t size);

  /// Counts memory of the device as taken, or throws if there is not so much.
  void charge(std::uint64_t size);
  void refund(std::uint64_t size) { bytes_in_use_ -= size; }
  std::uint64_t free_bytes() const;

  DeviceMemory device;
  Handles<CUmemoryPool, Pool> pools{"pool", CUDA_ERROR_INVALID_VALUE};
  Handles<CUarray, TexelArray> arrays{"array"};

 private:
  std::map<Address, Buffer> buffers_;
  std::uint64_t bytes_in_use_ = 0;
  std::uint64_t next_id_ = 1;
};

}  // namespace kerndiff::emulator
