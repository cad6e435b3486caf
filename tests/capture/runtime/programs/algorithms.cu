// CUB's device-wide algorithms, built with a default stream for each thread.

#include <cub/device/device_reduce.cuh>

#include "check.h"

int main() {
  constexpr int count = 20000;
  int* data;
  OK(cudaMallocManaged(&data, (count + 1) * sizeof(int)));
  for (int index = 0; index < count; ++index) {
    data[index] = index;
  }
  size_t size = 0;
  void* scratch = nullptr;
  OK(cub::DeviceReduce::Sum(scratch, size, data, data + count, count));
  OK(cudaMalloc(&scratch, size));

  // Stream 0 can be captured only if it is the thread's own.
  cudaGraph_t graph;
  cudaGraphExec_t executable;
  data[count] = 0;
  OK(cudaStreamBeginCapture(0, cudaStreamCaptureModeGlobal));
  OK(cub::DeviceReduce::Sum(scratch, size, data, data + count, count));
  OK(cudaStreamEndCapture(0, &graph));
  CHECK(data[count] == 0);
  OK(cudaGraphInstantiate(&executable, graph));
  OK(cudaGraphLaunch(executable, 0));
  OK(cudaStreamSynchronize(0));
  CHECK(data[count] == count * (count - 1) / 2);
  std::puts("ok");
}
