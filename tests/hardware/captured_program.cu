// The program of the part `capture`. Each kernel runs twice on the same memory, so what one side
// records after the first launch is what the other must record before the second. The allocations
// of one launch have different sizes, by which the two sides' records are matched.

#include <cstdio>
#include <cstdlib>
#include <numeric>
#include <vector>

#define CHECKED(call) checked((call), #call)

namespace {

constexpr unsigned count = 1000;

void checked(cudaError_t result, const char* call) {
  if (result != cudaSuccess) {
    std::printf("%s: %s\n", call, cudaGetErrorName(result));
    std::exit(1);
  }
}

/// Says whether element i is `first + i * step` throughout.
void report(const char* name, const unsigned* values, unsigned first, unsigned step) {
  CHECKED(cudaGetLastError());
  CHECKED(cudaDeviceSynchronize());
  std::vector<unsigned> copy(count);
  CHECKED(cudaMemcpy(copy.data(), values, count * sizeof(unsigned), cudaMemcpyDefault));
  unsigned wrong = 0;
  for (unsigned index = 0; index < count; ++index) {
    wrong += copy[index] != first + index * step;
  }
  std::printf("%s: %u wrong\n", name, wrong);
}

unsigned* ramp_on_device(unsigned size) {
  std::vector<unsigned> ramp(size);
  std::iota(ramp.begin(), ramp.end(), 0U);
  unsigned* values = nullptr;
  CHECKED(cudaMalloc(&values, size * sizeof(unsigned)));
  CHECKED(cudaMemcpy(values, ramp.data(), size * sizeof(unsigned), cudaMemcpyHostToDevice));
  return values;
}

}  // namespace

struct Table {
  char tag[8];
  unsigned** rows;
};

__constant__ unsigned factor;
__device__ unsigned long long total;

__device__ unsigned own_index() {
  return blockIdx.x * blockDim.x + threadIdx.x;
}

/// One instance for each kind of memory.
template <int kind>
__global__ void add_index(unsigned* values) {
  values[own_index()] += own_index();
}

__global__ void scale(unsigned* values) {
  values[own_index()] *= factor;
  atomicAdd(&total, values[own_index()]);
}

__global__ void add_rows(Table table) {
  table.rows[0][own_index()] += table.rows[1][own_index()];
}

template <class Parameter>
void launch_twice(void (*kernel)(Parameter), Parameter argument, cudaStream_t stream = nullptr) {
  kernel<<<8, count / 8, 0, stream>>>(argument);
  kernel<<<8, count / 8, 0, stream>>>(argument);
}

int main() {
  const size_t bytes = count * sizeof(unsigned);
  unsigned* values = ramp_on_device(count + 10);
  launch_twice(add_index<0>, values + 10);
  report("device memory", values + 10, 10, 3);

  CHECKED(cudaMallocManaged(&values, bytes));
  std::iota(values, values + count, 1U);
  launch_twice(add_index<1>, values);
  report("managed memory", values, 1, 3);

  CHECKED(cudaHostAlloc(&values, bytes, cudaHostAllocMapped));
  std::iota(values, values + count, 2U);
  launch_twice(add_index<2>, values);
  report("mapped memory", values, 2, 3);

  cudaStream_t stream = nullptr;
  CHECKED(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
  CHECKED(cudaMallocAsync(&values, bytes, stream));
  CHECKED(cudaMemsetAsync(values, 1, bytes, stream));
  launch_twice(add_index<3>, values, stream);
  report("a pool in a stream", values, 0x01010101, 2);

  const unsigned three = 3;
  CHECKED(cudaMemcpyToSymbol(factor, &three, sizeof three));
  values = ramp_on_device(count);
  launch_twice(scale, values);
  report("variables", values, 0, 9);

  unsigned* const rows[] = {ramp_on_device(count), ramp_on_device(count + 1)};
  Table table{"rows"};
  CHECKED(cudaMalloc(&table.rows, sizeof rows));
  CHECKED(cudaMemcpy(table.rows, rows, sizeof rows, cudaMemcpyHostToDevice));
  launch_twice(add_rows, table);
  report("pointers in memory", rows[0], 0, 3);
}
