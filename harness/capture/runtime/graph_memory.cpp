#include "harness/capture/runtime/graph_memory.hpp"

#include <algorithm>
#include <cstdint>
#include <map>

namespace kerndiff::runtime {
namespace {

struct GraphHeap {
  std::map<const void*, std::shared_ptr<GraphMemory>> allocations;
  /// By device.
  std::map<int, uint64_t> most_used;
  std::map<int, uint64_t> most_reserved;

  uint64_t bytes(int device, bool only_live) const {
    uint64_t sum = 0;
    for (const auto& [address, memory] : allocations) {
      if (memory->device == device && (memory->is_live || !only_live)) {
        sum += memory->parameters.bytesize;
      }
    }
    return sum;
  }

  void note_peaks(int device) {
    most_used[device] = std::max(most_used[device], bytes(device, true));
    most_reserved[device] = std::max(most_reserved[device], bytes(device, false));
  }
};

/// The memory that an operation allocates or frees, if any.
GraphMemory* memory_of(const Operation& operation) {
  if (const auto* allocate = std::get_if<Allocate>(&operation)) {
    return allocate->memory.get();
  }
  const auto* release = std::get_if<Release>(&operation);
  return release != nullptr ? release->memory.get() : nullptr;
}

}  // namespace

Allocate graph_allocation(const cudaMemAllocNodeParams& parameters) {
  require(parameters.accessDescCount == 0 || parameters.accessDescs != nullptr);
  auto memory = std::make_shared<GraphMemory>(
      GraphMemory{parameters,
                  {parameters.accessDescs, parameters.accessDescs + parameters.accessDescCount},
                  current_device()});
  memory->parameters.accessDescs = memory->access.data();
  DRIVER(cuMemAlloc)(&memory->parameters.dptr, parameters.bytesize);
  const auto lock = lock_state();
  global<GraphHeap>().allocations[memory->parameters.dptr] = memory;
  global<GraphHeap>().note_peaks(memory->device);
  return {memory};
}

Release graph_release(const void* address) {
  const auto lock = lock_state();
  const auto& allocations = global<GraphHeap>().allocations;
  require(allocations.contains(address));
  return {allocations.at(address)};
}

void account_for_launch(const std::vector<Operation>& operations, bool frees_on_launch) {
  std::map<const GraphMemory*, bool> live;
  for (const Operation& operation : operations) {
    if (const GraphMemory* memory = memory_of(operation)) {
      const bool allocates = std::holds_alternative<Allocate>(operation);
      bool& is_live = live.try_emplace(memory, memory->is_live).first->second;
      require(is_live != allocates || (allocates && frees_on_launch));
      is_live = allocates;
    }
  }
  for (const Operation& operation : operations) {
    if (GraphMemory* memory = memory_of(operation)) {
      memory->is_live = std::holds_alternative<Allocate>(operation);
      global<GraphHeap>().note_peaks(memory->device);
    }
  }
}

bool free_if_graph_memory(const void* address) {
  {
    const auto lock = lock_state();
    const auto& allocations = global<GraphHeap>().allocations;
    if (!allocations.contains(address)) {
      return false;
    }
    require(allocations.at(address)->is_live);
    allocations.at(address)->is_live = false;
  }
  trim_graph_memory();
  return true;
}

void trim_graph_memory() {
  std::vector<const void*> unused;
  {
    const auto lock = lock_state();
    std::erase_if(global<GraphHeap>().allocations, [&](const auto& entry) {
      const bool is_unused = entry.second.use_count() == 1 && !entry.second->is_live;
      if (is_unused) {
        unused.push_back(entry.first);
      }
      return is_unused;
    });
  }
  for (const void* address : unused) {
    DRIVER(cuMemFree)(address);
  }
}

void forget_graph_memory(int device) {
  std::erase_if(global<GraphHeap>().allocations,
                [&](const auto& entry) { return entry.second->device == device; });
}

extern "C" {

cudaError_t cudaDeviceGraphMemTrim(int device) {
  return in_context([&] {
    device_at(device);
    trim_graph_memory();
  });
}

cudaError_t cudaDeviceGetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return guarded([&] {
    device_at(device);
    const auto lock = lock_state();
    auto& heap = global<GraphHeap>();
    const std::map<cudaGraphMemAttributeType, uint64_t> values{
        {cudaGraphMemAttrUsedMemCurrent, heap.bytes(device, true)},
        {cudaGraphMemAttrUsedMemHigh, heap.most_used[device]},
        {cudaGraphMemAttrReservedMemCurrent, heap.bytes(device, false)},
        {cudaGraphMemAttrReservedMemHigh, heap.most_reserved[device]}};
    require(values.contains(attribute));
    required(static_cast<uint64_t*>(value)) = values.at(attribute);
  });
}

cudaError_t cudaDeviceSetGraphMemAttribute(int device, cudaGraphMemAttributeType attribute,
                                           void* value) {
  return guarded([&] {
    device_at(device);
    const bool is_used = attribute == cudaGraphMemAttrUsedMemHigh;
    require(is_used || attribute == cudaGraphMemAttrReservedMemHigh);
    require(required(static_cast<uint64_t*>(value)) == 0);
    const auto lock = lock_state();
    auto& heap = global<GraphHeap>();
    (is_used ? heap.most_used : heap.most_reserved).erase(device);
    heap.note_peaks(device);
  });
}

}  // extern "C"
}  // namespace kerndiff::runtime
