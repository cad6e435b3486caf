#pragma once

// The memory of a graph's allocation nodes. Its address must be known when the node is made and
// stay the same at every launch, so it is allocated then, and launches only mark it live or not.

#include <cstddef>
#include <memory>
#include <vector>

#include "harness/capture/runtime/operation.hpp"

namespace kerndiff::runtime {

struct GraphMemory {
  cudaMemAllocNodeParams parameters;
  std::vector<cudaMemAccessDesc> access;
  int device;
  bool is_live = false;
};

Allocate graph_allocation(const cudaMemAllocNodeParams& parameters);
Release graph_release(const void* address);

/// Marks what one launch allocates and frees. Fails, changing nothing, if it would do either twice.
void account_for_launch(const std::vector<Operation>& operations, bool frees_on_launch);

/// Does cudaFree's work if the address is a graph's, and says whether it is.
bool free_if_graph_memory(const void* address);

/// Gives back what is not live and belongs to no graph. It may wait for the device.
void trim_graph_memory();

void forget_graph_memory(int device);

}  // namespace kerndiff::runtime
