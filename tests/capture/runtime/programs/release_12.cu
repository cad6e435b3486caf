// Host code for the headers of 12.x, whose layouts and parameters differ from those of 13.x.

#include "check.h"

int attribute(cudaDeviceAttr which) {
  int value;
  OK(cudaDeviceGetAttribute(&value, which, 0));
  return value;
}

int main() {
  cudaDeviceProp properties;
  OK(cudaGetDeviceProperties(&properties, 0));
  CHECK(properties.clockRate == attribute(cudaDevAttrClockRate));
  CHECK(properties.major == attribute(cudaDevAttrComputeCapabilityMajor));
  CHECK(properties.multiProcessorCount == attribute(cudaDevAttrMultiProcessorCount));
  CHECK(properties.memoryClockRate == attribute(cudaDevAttrMemoryClockRate));
  CHECK(properties.sharedMemPerBlockOptin == attribute(cudaDevAttrMaxSharedMemoryPerBlockOptin));
  CHECK(properties.memoryPoolsSupported == 1);

  void* managed;
  OK(cudaMallocManaged(&managed, 64));
  OK(cudaMemAdvise(managed, 64, cudaMemAdviseSetPreferredLocation, cudaCpuDeviceId));
  OK(cudaMemPrefetchAsync(managed, 64, 0));
  struct {
    cudaPointerAttributes attributes;
    int after = 7;
  } guarded;
  OK(cudaPointerGetAttributes(&guarded.attributes, managed));
  CHECK(guarded.attributes.type == cudaMemoryTypeManaged && guarded.after == 7);

  cudaGraph_t graph;
  cudaGraphNode_t first, second;
  size_t count;
  OK(cudaGraphCreate(&graph, 0));
  OK(cudaGraphAddEmptyNode(&first, graph, nullptr, 0));
  OK(cudaGraphAddEmptyNode(&second, graph, nullptr, 0));
  OK(cudaGraphAddDependencies(graph, &first, &second, 1));
  OK(cudaGraphNodeGetDependencies(second, nullptr, &count));
  CHECK(count == 1);
  std::puts("ok");
}
