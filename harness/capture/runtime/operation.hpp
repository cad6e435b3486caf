#pragma once

// The work that a stream does and that a graph's node holds. A call makes an Operation, which is
// then performed at once, or kept and performed at each launch of a graph.

#include <cstddef>
#include <memory>
#include <variant>
#include <vector>

#include "harness/capture/runtime/context.hpp"

namespace kerndiff::runtime {

struct Graph;
struct GraphMemory;

struct Empty {};

struct KernelLaunch {
  const void* kernel;
  dim3 grid;
  dim3 block;
  size_t shared_bytes;
  std::vector<cudaLaunchAttribute> attributes;
  std::vector<std::vector<std::byte>> arguments;
  /// What cudaGraphKernelNodeGetParams lends to the program.
  std::vector<void*> lent_pointers;
};

using Copy = cudaMemcpy3DParms;
using Fill = cudaMemsetParams;
using HostCall = cudaHostNodeParams;

struct ChildGraph {
  std::shared_ptr<Graph> graph;
};

struct EventRecord {
  cudaEvent_t event;
};

struct EventWait {
  cudaEvent_t event;
};

struct Allocate {
  std::shared_ptr<GraphMemory> memory;
};

struct Release {
  std::shared_ptr<GraphMemory> memory;
};

using Operation = std::variant<Empty, KernelLaunch, Copy, Fill, HostCall, ChildGraph, EventRecord,
                               EventWait, Allocate, Release>;

cudaGraphNodeType type_of(const Operation& operation);

// These check their arguments, so that a graph refuses what a stream would.

/// The result holds copies of the arguments, which come in one of the driver's two forms.
KernelLaunch with_arguments(KernelLaunch launch, void** arguments, void** extra = nullptr);
Copy checked(const Copy& copy);
Fill checked(const Fill& fill);
HostCall checked(const HostCall& call);
Copy linear_copy(void* destination, const void* source, size_t count, cudaMemcpyKind kind);
Copy copy_to_symbol(const void* symbol, const void* source, size_t count, size_t offset,
                    cudaMemcpyKind kind);
Copy copy_from_symbol(void* destination, const void* symbol, size_t count, size_t offset,
                      cudaMemcpyKind kind);

std::vector<void*> argument_pointers(const KernelLaunch& launch);

/// Launches with the given arguments, not with those that `launch` holds.
void launch_kernel(const KernelLaunch& launch, void** arguments, CUstream stream);

/// Hands the operation to the driver. Graph launches expand child graphs and do the bookkeeping of
/// graph memory beforehand, so those need nothing here.
void perform(const Operation& operation, CUstream stream);

}  // namespace kerndiff::runtime
