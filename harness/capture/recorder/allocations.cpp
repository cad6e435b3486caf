#include "harness/capture/recorder/allocations.hpp"

#include <array>
#include <map>

#include "harness/capture/recorder/call.hpp"
#include "harness/capture/recorder/driver.hpp"
#include "harness/capture/recorder/state.hpp"

namespace kerndiff::capture {
namespace {

/// By their ends, so that upper_bound finds the one that may hold an address.
using Allocations = std::map<std::uint64_t, Allocation>;

/// Removes all that overlap the range. The caller holds the lock.
std::vector<Allocation> take_allocations(std::uint64_t address, std::uint64_t size) {
  auto& all = lasting<Allocations>();
  std::vector<Allocation> taken;
  for (auto next = all.upper_bound(address);
       next != all.end() && next->second.address < address + size; next = all.erase(next)) {
    taken.push_back(std::move(next->second));
  }
  return taken;
}

/// They are forgotten before the call, after which another thread may be given their addresses.
CUresult release_range(const Call& call, std::uint64_t address, std::uint64_t size) {
  std::unique_lock lock(state_mutex());
  const std::vector<Allocation> taken = take_allocations(address, size);
  lock.unlock();
  const CUresult result = call.proceed();
  if (result != CUDA_SUCCESS) {
    for (const Allocation& allocation : taken) {
      track(allocation);
    }
  }
  return result;
}

std::uint64_t device_address_of(void* host) {
  CUdeviceptr address = 0;
  return KERNDIFF_DRIVER(cuMemHostGetDevicePointer)(&address, host, 0) == CUDA_SUCCESS
             ? address
             : reinterpret_cast<std::uint64_t>(host);
}

void track_host(void* host, std::size_t size) {
  track({device_address_of(host), size, Allocation::Kind::host, static_cast<const char*>(host)});
}

CUresult allocate(Call& call, const CUdeviceptr* address, std::size_t size) {
  return call.proceed_then([&] { track({*address, size}); });
}

CUresult allocate_pitched(Call& call, const CUdeviceptr* address, const std::size_t* pitch,
                          std::size_t /*width*/, std::size_t height) {
  return call.proceed_then([&] { track({*address, *pitch * height}); });
}

CUresult allocate_host(Call& call, void** host, std::size_t size) {
  return call.proceed_then([&] { track_host(*host, size); });
}

CUresult register_host(Call& call, void* host, std::size_t size) {
  return call.proceed_then([&] { track_host(host, size); });
}

CUresult map_range(Call& call, CUdeviceptr address, std::size_t size) {
  return call.proceed_then([&] { track({address, size, Allocation::Kind::mapping}); });
}

/// Memory of another process or another API, whose size only the driver knows.
CUresult import_memory(Call& call, const CUdeviceptr* address) {
  return call.proceed_then([&] {
    CUdeviceptr start = 0;
    std::size_t size = 0;
    if (KERNDIFF_DRIVER(cuMemGetAddressRange)(&start, &size, *address) == CUDA_SUCCESS) {
      track({start, size});
    }
  });
}

CUresult add_allocating_node(Call& call) {
  const auto* const node = call.argument<const CUDA_MEM_ALLOC_NODE_PARAMS*>(4);
  return call.proceed_then([&] { track({node->dptr, node->bytesize}); });
}

CUresult release(Call& call, CUdeviceptr address) {
  return release_range(call, address, 1);
}

CUresult release_host(Call& call, void* host) {
  return release_range(call, host == nullptr ? 0 : device_address_of(host), 1);
}

CUresult unmap_range(Call& call, CUdeviceptr address, std::size_t size) {
  return release_range(call, address, size);
}

}  // namespace

void track(const Allocation& allocation) {
  if (allocation.size > 0) {
    const std::lock_guard lock(state_mutex());
    take_allocations(allocation.address, allocation.size);
    lasting<Allocations>()[allocation.end()] = allocation;
  }
}

void forget_variables_of(const void* module) {
  const std::lock_guard lock(state_mutex());
  std::erase_if(lasting<Allocations>(),
                [&](const auto& entry) { return entry.second.module == module; });
}

std::vector<Allocation> tracked_allocations() {
  const std::lock_guard lock(state_mutex());
  std::vector<Allocation> all;
  for (const auto& [end, allocation] : lasting<Allocations>()) {
    if (allocation.kind == Allocation::Kind::mapping && !all.empty() &&
        all.back().kind == allocation.kind && all.back().end() == allocation.address) {
      all.back().size += allocation.size;
    } else {
      all.push_back(allocation);
    }
  }
  return all;
}

std::uint64_t allocation_size_at(std::uint64_t address) {
  const std::lock_guard lock(state_mutex());
  const auto& all = lasting<Allocations>();
  const auto found = all.upper_bound(address);
  return found != all.end() && found->second.address <= address ? found->second.size : 0;
}

std::span<const Hook> allocation_hooks() {
  static constexpr std::array hooks{
      hook<allocate>("cuMemAlloc_v2"),
      hook<allocate>("cuMemAllocManaged"),
      hook<allocate>("cuMemAllocAsync"),
      hook<allocate>("cuMemAllocFromPoolAsync"),
      hook<allocate_pitched>("cuMemAllocPitch_v2"),
      hook<allocate_host>("cuMemAllocHost_v2"),
      hook<allocate_host>("cuMemHostAlloc"),
      hook<register_host>("cuMemHostRegister"),
      hook<register_host>("cuMemHostRegister_v2"),
      hook<map_range>("cuMemMap"),
      hook<import_memory>("cuIpcOpenMemHandle"),
      hook<import_memory>("cuIpcOpenMemHandle_v2"),
      hook<import_memory>("cuMemPoolImportPointer"),
      hook<import_memory>("cuExternalMemoryGetMappedBuffer"),
      hook<add_allocating_node>("cuGraphAddMemAllocNode"),
      hook<release>("cuMemFree_v2"),
      hook<release>("cuMemFreeAsync"),
      hook<release>("cuIpcCloseMemHandle"),
      hook<release_host>("cuMemFreeHost"),
      hook<release_host>("cuMemHostUnregister"),
      hook<unmap_range>("cuMemUnmap"),
  };
  return hooks;
}

}  // namespace kerndiff::capture
