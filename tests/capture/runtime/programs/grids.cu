// Kernels that launch kernels, and a barrier across a grid.

#include <cooperative_groups.h>

#include <string>

#include "check.h"

__device__ char trail[16];
__device__ int trail_length;
__device__ cudaError_t statuses[3];

struct Wide {
  char letter;
  double unused[3];
};

__global__ void mark(Wide wide, int depth) {
  if (blockIdx.y == gridDim.y - 1 && threadIdx.z == 2) {
    trail[trail_length++] = wide.letter;
    if (depth > 0) {
      mark<<<dim3(1, 2), dim3(1, 1, 3)>>>({char(wide.letter + 1)}, depth - 1);
    }
  }
}

__global__ void parent(char* copy) {
  const dim3 block(1, 1, 3);
  mark<<<1, block, 0, cudaStreamTailLaunch>>>({'z'}, 0);
  cudaStream_t stream;
  cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
  mark<<<1, block, 0, stream>>>({'a'}, 2);
  mark<<<1, block, 0, stream>>>({'x'}, 0);
  cudaMemcpyAsync(copy, trail, 4, cudaMemcpyDeviceToDevice, stream);
  cudaStreamDestroy(stream);
  mark<<<1, 2000>>>({'!'}, 0);
  statuses[0] = cudaPeekAtLastError();
  statuses[1] = cudaGetLastError();
  statuses[2] = cudaGetLastError();
}

__global__ void reverse(int* values) {
  const auto grid = cooperative_groups::this_grid();
  values[grid.thread_rank()] = grid.thread_rank();
  grid.sync();
  const int opposite = values[grid.size() - 1 - grid.thread_rank()];
  grid.sync();
  values[grid.thread_rank()] = opposite;
}

int main() {
  char* copy = nullptr;
  OK(cudaMallocManaged(&copy, 5));
  copy[4] = '\0';
  parent<<<1, 1>>>(copy);
  char letters[16];
  cudaError_t seen[3];
  OK(cudaMemcpyFromSymbol(letters, trail, sizeof letters));
  OK(cudaMemcpyFromSymbol(seen, statuses, sizeof seen));
  CHECK(letters == std::string("abcxz") && copy == std::string("abcx"));
  CHECK(seen[0] == cudaErrorInvalidConfiguration && seen[1] == seen[0] && seen[2] == cudaSuccess);

  int* values = nullptr;
  OK(cudaMallocManaged(&values, 256 * sizeof(int)));
  void* arguments[] = {&values};
  OK(cudaLaunchCooperativeKernel(reverse, 4, 64, arguments));
  OK(cudaDeviceSynchronize());
  for (int index = 0; index < 256; ++index) {
    CHECK(values[index] == 255 - index);
  }
  std::puts("ok");
}
