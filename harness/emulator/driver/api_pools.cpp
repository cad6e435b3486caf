// The exports for stream-ordered allocation.

#include <map>
#include <span>

#include "harness/emulator/driver/device.hpp"
#include "harness/emulator/driver/state.hpp"

using namespace kerndiff::emulator;

namespace {

struct StandardPools {
  CUmemoryPool initial = nullptr;
  CUmemoryPool current = nullptr;
};

StandardPools& standard_pools(Buffer::Kind kind) {
  static std::map<Buffer::Kind, StandardPools> all;
  StandardPools& found = all[kind];
  if (found.initial == nullptr) {
    found.initial = driver().memory.pools.add({.kind = kind}).handle;
    found.current = found.initial;
  }
  return found;
}

Pool& find_pool(CUmemoryPool pool) {
  return driver().memory.pools.at(pool);
}

Buffer::Kind kind_of_pool(const CUmemLocation& location, CUmemAllocationType type) {
  if (type == CU_MEM_ALLOCATION_TYPE_MANAGED) {
    return Buffer::Kind::managed;
  }
  require(type == CU_MEM_ALLOCATION_TYPE_PINNED, "there is no such type of allocation");
  return is_host(location) ? Buffer::Kind::pinned : Buffer::Kind::device;
}

void make_current(CUmemoryPool pool, Buffer::Kind kind) {
  require(find_pool(pool).kind == kind, "the pool has another kind of memory");
  standard_pools(kind).current = pool;
}

void allocate_from(CUmemoryPool handle, CUdeviceptr* address, std::size_t size) {
  const Pool& pool = find_pool(handle);
  *not_null(address) = 0;
  if (size > 0) {
    *address = driver().memory.allocate({.kind = pool.kind, .size = size, .pool = handle}).address;
  }
}

bool is_reuse_policy(CUmemPool_attribute attribute) {
  return attribute >= CU_MEMPOOL_ATTR_REUSE_FOLLOW_EVENT_DEPENDENCIES &&
         attribute <= CU_MEMPOOL_ATTR_REUSE_ALLOW_INTERNAL_DEPENDENCIES;
}

std::uint64_t& account_of(Pool& pool, CUmemPool_attribute attribute) {
  switch (attribute) {
    case CU_MEMPOOL_ATTR_RELEASE_THRESHOLD:
      return pool.release_threshold;
    case CU_MEMPOOL_ATTR_RESERVED_MEM_CURRENT:
      return pool.reserved;
    case CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH:
      return pool.most_reserved;
    case CU_MEMPOOL_ATTR_USED_MEM_CURRENT:
      return pool.used;
    case CU_MEMPOOL_ATTR_USED_MEM_HIGH:
      return pool.most_used;
    default:
      throw Error(CUDA_ERROR_INVALID_VALUE, "a pool has no such attribute");
  }
}

}  // namespace

CUresult cuDeviceGetDefaultMemPool(CUmemoryPool* pool, CUdevice device) {
  return on_device(device, [&] { *not_null(pool) = standard_pools(Buffer::Kind::device).initial; });
}

CUresult cuDeviceGetMemPool(CUmemoryPool* pool, CUdevice device) {
  return on_device(device, [&] { *not_null(pool) = standard_pools(Buffer::Kind::device).current; });
}

CUresult cuDeviceSetMemPool(CUdevice device, CUmemoryPool pool) {
  return on_device(device, [&] { make_current(pool, Buffer::Kind::device); });
}

CUresult cuMemGetDefaultMemPool(CUmemoryPool* pool, CUmemLocation* location,
                                CUmemAllocationType type) {
  return in_driver(
      [&] { *not_null(pool) = standard_pools(kind_of_pool(*not_null(location), type)).initial; });
}

CUresult cuMemGetMemPool(CUmemoryPool* pool, CUmemLocation* location, CUmemAllocationType type) {
  return in_driver(
      [&] { *not_null(pool) = standard_pools(kind_of_pool(*not_null(location), type)).current; });
}

CUresult cuMemSetMemPool(CUmemLocation* location, CUmemAllocationType type, CUmemoryPool pool) {
  return in_driver([&] { make_current(pool, kind_of_pool(*not_null(location), type)); });
}

CUresult cuMemPoolCreate(CUmemoryPool* pool, const CUmemPoolProps* properties) {
  return in_driver([&] {
    not_null(pool);
    if (not_null(properties)->handleTypes != CU_MEM_HANDLE_TYPE_NONE) {
      throw Unsupported("pools that are shared with other processes");
    }
    const Buffer::Kind kind = kind_of_pool(properties->location, properties->allocType);
    *pool = driver().memory.pools.add({.kind = kind, .max_bytes = properties->maxSize}).handle;
  });
}

/// Its buffers stay until they are freed.
CUresult cuMemPoolDestroy(CUmemoryPool pool) {
  return in_driver([&] {
    StandardPools& standard = standard_pools(find_pool(pool).kind);
    require(pool != standard.initial, "a default pool cannot be destroyed");
    standard.current = standard.current == pool ? standard.initial : standard.current;
    driver().memory.pools.erase(pool);
  });
}

KERNDIFF_PER_THREAD(_ptsz, cuMemAllocAsync)(CUdeviceptr* address, std::size_t size,
                                            CUstream stream) {
  return on_stream(
      stream, [&] { allocate_from(standard_pools(Buffer::Kind::device).current, address, size); });
}

KERNDIFF_PER_THREAD(_ptsz, cuMemAllocFromPoolAsync)
(CUdeviceptr* address, std::size_t size, CUmemoryPool pool, CUstream stream) {
  return on_stream(stream, [&] { allocate_from(pool, address, size); });
}

CUresult cuMemPoolTrimTo(CUmemoryPool pool, std::size_t bytes) {
  return in_driver([&] { find_pool(pool).trim_to(bytes); });
}

CUresult cuMemPoolGetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value) {
  return in_driver([&] {
    Pool& found = find_pool(pool);
    if (is_reuse_policy(attribute)) {
      *static_cast<int*>(not_null(value)) =
          found.reuse_policies.try_emplace(attribute, 1).first->second;
    } else {
      *static_cast<cuuint64_t*>(not_null(value)) = account_of(found, attribute);
    }
  });
}

CUresult cuMemPoolSetAttribute(CUmemoryPool pool, CUmemPool_attribute attribute, void* value) {
  return in_driver([&] {
    Pool& found = find_pool(pool);
    if (is_reuse_policy(attribute)) {
      found.reuse_policies[attribute] = *static_cast<const int*>(not_null(value));
      return;
    }
    const cuuint64_t bytes = *static_cast<const cuuint64_t*>(not_null(value));
    const bool is_peak = attribute == CU_MEMPOOL_ATTR_RESERVED_MEM_HIGH ||
                         attribute == CU_MEMPOOL_ATTR_USED_MEM_HIGH;
    require(attribute == CU_MEMPOOL_ATTR_RELEASE_THRESHOLD || (is_peak && bytes == 0),
            "this attribute cannot be set so");
    account_of(found, attribute) = bytes;
  });
}

/// The device can always use every pool, and the host every pool but the device's.
CUresult cuMemPoolGetAccess(CUmemAccess_flags* flags, CUmemoryPool pool, CUmemLocation* location) {
  return in_driver([&] {
    const bool is_on_device = find_pool(pool).kind == Buffer::Kind::device;
    *not_null(flags) = is_host(*not_null(location)) && is_on_device
                           ? CU_MEM_ACCESS_FLAGS_PROT_NONE
                           : CU_MEM_ACCESS_FLAGS_PROT_READWRITE;
  });
}

CUresult cuMemPoolSetAccess(CUmemoryPool pool, const CUmemAccessDesc* grants, std::size_t count) {
  return in_driver([&] {
    find_pool(pool);
    for (const CUmemAccessDesc& grant : std::span(not_null(grants), count)) {
      require(!is_host(grant.location) && grant.flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE,
              "access to a pool can only be given to the device, in full");
    }
  });
}
