// The exports for virtual memory management. A reserved range of device addresses has a twin in the
// host's address space, and files in memory are mapped into that. So adjacent mappings are adjacent
// for a copy too, and two mappings of one allocation see each other's writes.

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <bit>
#include <map>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "harness/emulator/driver/device.hpp"
#include "harness/emulator/driver/state.hpp"

namespace kerndiff::emulator {

struct PhysicalMemory {
  PhysicalMemory() = default;
  PhysicalMemory(const PhysicalMemory&) = delete;
  PhysicalMemory& operator=(const PhysicalMemory&) = delete;
  ~PhysicalMemory() {
    close(file);
    driver().memory.refund(size);
  }

  CUmemGenericAllocationHandle handle = new_handle();
  int file = -1;
  bool is_imported = false;
  std::uint64_t size = 0;
  CUmemAllocationProp properties{};
};

}  // namespace kerndiff::emulator

using namespace kerndiff::emulator;

namespace {

constexpr std::uint64_t mapping_granularity = 2 << 20;
constexpr std::uint64_t max_reserved_bytes = std::uint64_t{1} << 42;

struct Reservation {
  std::uint64_t size = 0;
  std::byte* twin = nullptr;
};

struct VirtualMemory {
  std::map<Address, Reservation> reservations;
  /// One for each time that a handle was given out and not yet released.
  std::multimap<CUmemGenericAllocationHandle, std::shared_ptr<PhysicalMemory>> held;
};

VirtualMemory& virtual_memory() {
  static VirtualMemory state;
  return state;
}

auto find_held(CUmemGenericAllocationHandle handle) {
  const auto found = virtual_memory().held.find(handle);
  require(found != virtual_memory().held.end(), "there is no such allocation");
  return found;
}

CUmemGenericAllocationHandle hold(const std::shared_ptr<PhysicalMemory>& physical) {
  return virtual_memory().held.emplace(physical->handle, physical)->first;
}

void require_whole_granules(std::uint64_t value) {
  require(value % mapping_granularity == 0, "this is no multiple of the granularity");
}

void require_device_memory(const CUmemAllocationProp& properties) {
  require(properties.type == CU_MEM_ALLOCATION_TYPE_PINNED, "there is no such type of allocation");
  if (is_host(properties.location)) {
    throw Unsupported("virtual memory on the host");
  }
}

std::byte* twin_of(Address address, std::uint64_t size) {
  const auto& reservations = virtual_memory().reservations;
  const auto next = reservations.upper_bound(address);
  require(next != reservations.begin(), "the range is not reserved");
  const auto& [start, reservation] = *std::prev(next);
  require(Region{start, reservation.size}.holds(address, size), "the range is not reserved");
  return reservation.twin + (address - start);
}

/// Takes addresses of the host, or gives back what was mapped at them, without using any memory.
std::byte* map_nothing(std::byte* place, std::uint64_t size) {
  const int flags =
      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | (place == nullptr ? 0 : MAP_FIXED);
  void* const result = mmap(place, size, PROT_NONE, flags, -1, 0);
  require(result != MAP_FAILED, "the host has no such range free", CUDA_ERROR_OUT_OF_MEMORY);
  return static_cast<std::byte*>(result);
}

Buffer& mapping_at(Address address) {
  Buffer& buffer = driver().memory.at(address);
  require(buffer.kind == Buffer::Kind::mapped, "the address is not in a mapping");
  return buffer;
}

std::vector<Buffer*> mappings_of(Address address, std::uint64_t size) {
  std::vector<Buffer*> mappings;
  for (std::uint64_t found = 0; found < size; found += mappings.back()->size) {
    mappings.push_back(&mapping_at(address + found));
    require(mappings.back()->address == address + found && mappings.back()->size <= size - found,
            "the range is not made of whole mappings");
  }
  return mappings;
}

/// A mapping has a region only while the device may use it.
void set_access(Buffer& mapping, CUmemAccess_flags flags) {
  AddressSpace& global = driver().memory.device.global;
  mapping.flags = flags;
  global.release(mapping.address, AddressSpace::Owner::host);
  if (flags != CU_MEM_ACCESS_FLAGS_PROT_NONE) {
    global.adopt({mapping.address, mapping.size, "mapping", twin_of(mapping.address, mapping.size)},
                 AddressSpace::Owner::host);
  }
}

}  // namespace

CUresult cuMemGetAllocationGranularity(std::size_t* granularity,
                                       const CUmemAllocationProp* properties,
                                       CUmemAllocationGranularity_flags) {
  return in_driver([&] {
    require_device_memory(*not_null(properties));
    *not_null(granularity) = mapping_granularity;
  });
}

/// The address that the caller would like is a hint, which is not taken.
CUresult cuMemAddressReserve(CUdeviceptr* address, std::size_t size, std::size_t alignment,
                             CUdeviceptr, unsigned long long flags) {
  return in_driver([&] {
    not_null(address);
    require(size > 0 && flags == 0 && std::popcount(alignment) <= 1,
            "a reservation needs a size, no flags, and an alignment that is a power of two");
    require_whole_granules(size);
    require((size | alignment) <= max_reserved_bytes, "the range is too large",
            CUDA_ERROR_OUT_OF_MEMORY);
    std::byte* const twin = map_nothing(nullptr, size);
    *address = driver().memory.device.global.reserve(size, alignment == 0 ? 1 : alignment);
    virtual_memory().reservations[*address] = {size, twin};
  });
}

CUresult cuMemAddressFree(CUdeviceptr address, std::size_t size) {
  return in_driver([&] {
    auto& reservations = virtual_memory().reservations;
    const auto found = reservations.find(address);
    require(found != reservations.end() && found->second.size == size,
            "this is not a whole reservation");
    require(!driver().memory.overlaps(address, size), "some of the range is still mapped");
    munmap(found->second.twin, size);
    driver().memory.device.global.unreserve(address);
    reservations.erase(found);
    driver().memory.device.has_aliases &= !reservations.empty();
  });
}

CUresult cuMemCreate(CUmemGenericAllocationHandle* handle, std::size_t size,
                     const CUmemAllocationProp* properties, unsigned long long flags) {
  return in_driver([&] {
    not_null(handle);
    require(size > 0 && flags == 0, "an allocation needs a size, and takes no flags");
    require_whole_granules(size);
    require_device_memory(*not_null(properties));
    // A GPU without such handles answers so too, and programs carry on, so there is no message.
    require(properties->requestedHandleTypes <= CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR, "",
            CUDA_ERROR_NOT_SUPPORTED);
    const auto physical = std::make_shared<PhysicalMemory>();
    driver().memory.charge(size);
    physical->size = size;
    physical->properties = *properties;
    physical->properties.allocFlags = {};
    physical->file = memfd_create("kerndiff-allocation", MFD_CLOEXEC);
    require(ftruncate(physical->file, static_cast<off_t>(size)) == 0,
            "the host has no room for another allocation", CUDA_ERROR_OUT_OF_MEMORY);
    *handle = hold(physical);
  });
}

CUresult cuMemRelease(CUmemGenericAllocationHandle handle) {
  return in_driver([&] { virtual_memory().held.erase(find_held(handle)); });
}

CUresult cuMemRetainAllocationHandle(CUmemGenericAllocationHandle* handle, void* address) {
  return in_driver([&] {
    not_null(handle);
    *handle = hold(mapping_at(reinterpret_cast<Address>(address)).physical);
  });
}

CUresult cuMemGetAllocationPropertiesFromHandle(CUmemAllocationProp* properties,
                                                CUmemGenericAllocationHandle handle) {
  return in_driver([&] { *not_null(properties) = find_held(handle)->second->properties; });
}

CUresult cuMemExportToShareableHandle(void* result, CUmemGenericAllocationHandle handle,
                                      CUmemAllocationHandleType type, unsigned long long) {
  return in_driver([&] {
    const PhysicalMemory& physical = *find_held(handle)->second;
    require(type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR &&
                physical.properties.requestedHandleTypes == type,
            "the allocation was not made for this type of handle");
    int& file = *static_cast<int*>(not_null(result));
    file = fcntl(physical.file, F_DUPFD_CLOEXEC, 0);
    require(file >= 0, "too many files are open", CUDA_ERROR_OPERATING_SYSTEM);
  });
}

CUresult cuMemImportFromShareableHandle(CUmemGenericAllocationHandle* handle, void* shared,
                                        CUmemAllocationHandleType type) {
  return in_driver([&] {
    not_null(handle);
    const auto physical = std::make_shared<PhysicalMemory>();
    physical->file =
        fcntl(static_cast<int>(reinterpret_cast<std::intptr_t>(shared)), F_DUPFD_CLOEXEC, 0);
    struct stat status{};
    require(type == CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR &&
                fstat(physical->file, &status) == 0 && status.st_size > 0,
            "this is no exported allocation");
    driver().memory.charge(status.st_size);
    physical->size = status.st_size;
    physical->properties = {CU_MEM_ALLOCATION_TYPE_PINNED, type, {CU_MEM_LOCATION_TYPE_DEVICE}};
    physical->is_imported = true;
    *handle = hold(physical);
  });
}

CUresult cuMemMap(CUdeviceptr address, std::size_t size, std::size_t offset,
                  CUmemGenericAllocationHandle handle, unsigned long long flags) {
  return in_driver([&] {
    const std::shared_ptr<PhysicalMemory>& physical = find_held(handle)->second;
    require_whole_granules(address | size | offset);
    require(size > 0 && flags == 0 && Region{0, physical->size}.holds(offset, size),
            "a mapping is of a part of its allocation, and takes no flags");
    std::byte* const twin = twin_of(address, size);
    require(!driver().memory.overlaps(address, size), "some of the range is mapped already");
    require(mmap(twin, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, physical->file,
                 static_cast<off_t>(offset)) != MAP_FAILED,
            "the host has no room for another mapping", CUDA_ERROR_OUT_OF_MEMORY);
    // Each owner that is not a handle is a mapping.
    driver().memory.device.has_aliases |=
        physical->is_imported ||
        std::cmp_greater(physical.use_count(), virtual_memory().held.count(handle));
    driver().memory.add(
        {.kind = Buffer::Kind::mapped, .address = address, .size = size, .physical = physical});
  });
}

CUresult cuMemUnmap(CUdeviceptr address, std::size_t size) {
  return in_driver([&] {
    for (const Buffer* const mapping : mappings_of(address, size)) {
      map_nothing(twin_of(mapping->address, mapping->size), mapping->size);
      driver().memory.release(*mapping);
    }
  });
}

CUresult cuMemSetAccess(CUdeviceptr address, std::size_t size, const CUmemAccessDesc* grants,
                        std::size_t count) {
  return in_driver([&] {
    const std::vector<Buffer*> mappings = mappings_of(address, size);
    for (const CUmemAccessDesc& grant : std::span(not_null(grants), count)) {
      require(!is_host(grant.location), "the host cannot use the device's memory");
      for (Buffer* const mapping : mappings) {
        set_access(*mapping, grant.flags);
      }
    }
  });
}

CUresult cuMemGetAccess(unsigned long long* flags, const CUmemLocation* location,
                        CUdeviceptr address) {
  return in_driver([&] {
    const Buffer& mapping = mapping_at(address);
    *not_null(flags) = is_host(*not_null(location)) ? 0 : mapping.flags;
  });
}
