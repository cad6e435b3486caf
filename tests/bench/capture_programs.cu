// Programs for capture_bench, chosen by the argument. Each fills its inputs and checks its results,
// as a test of a real project would.

#include <cstdlib>
#include <string>
#include <utility>
#include <vector>

__global__ void add(const float* left, const float* right, float* sum) {
  const int index = blockIdx.x * blockDim.x + threadIdx.x;
  sum[index] = left[index] + right[index];
}

__global__ void multiply(const float* left, const float* right, float* product, int size) {
  const int row = blockIdx.y * blockDim.y + threadIdx.y;
  const int column = blockIdx.x * blockDim.x + threadIdx.x;
  float sum = 0;
  for (int step = 0; step < size; ++step) {
    sum += left[row * size + step] * right[step * size + column];
  }
  product[row * size + column] = sum;
}

template <int amount>
__global__ void add_constant(float* values) {
  values[blockIdx.x * blockDim.x + threadIdx.x] += amount;
}

namespace {

struct Array {
  std::vector<float> host;
  float* device = nullptr;

  Array(int size, unsigned seed) : host(size) {
    for (float& value : host) {
      seed = seed * 1664525 + 1013904223;
      value = static_cast<float>(seed >> 28);
    }
    cudaMalloc(&device, size * sizeof(float));
    cudaMemcpy(device, host.data(), size * sizeof(float), cudaMemcpyHostToDevice);
  }

  template <class Expected>
  bool holds(Expected expected, std::size_t step = 1) {
    std::vector<float> result(host.size());
    bool is_right = cudaMemcpy(result.data(), device, result.size() * sizeof(float),
                               cudaMemcpyDeviceToHost) == cudaSuccess;
    for (std::size_t index = 0; index < result.size(); index += step) {
      is_right = is_right && result[index] == expected(index);
    }
    return is_right;
  }
};

bool large_data() {
  const int size = 8 << 20;
  Array left(size, 1), right(size, 2), sum(size, 3);
  add<<<size / 256, 256>>>(left.device, right.device, sum.device);
  return sum.holds([&](std::size_t index) { return left.host[index] + right.host[index]; });
}

bool long_kernel() {
  const int size = 512;
  Array left(size * size, 1), right(size * size, 2), product(size * size, 3);
  multiply<<<dim3(size / 16, size / 16), dim3(16, 16)>>>(left.device, right.device, product.device,
                                                         size);
  const auto expected = [&](std::size_t index) {
    float sum = 0;
    for (int step = 0; step < size; ++step) {
      sum += left.host[index / size * size + step] * right.host[step * size + index % size];
    }
    return sum;
  };
  return product.holds(expected, 101);
}

bool many_launches() {
  const int repeats = 20000;
  Array values(256, 1);
  for (int repeat = 0; repeat < repeats; ++repeat) {
    add_constant<1><<<1, 256>>>(values.device);
  }
  return values.holds([&](std::size_t index) { return values.host[index] + repeats; });
}

template <int... amounts>
bool many_kernels(std::integer_sequence<int, amounts...>) {
  const int size = 1 << 16;
  const int repeats = 10;
  Array values(size, 1);
  for (const auto kernel : {add_constant<amounts>...}) {
    for (int repeat = 0; repeat < repeats; ++repeat) {
      kernel<<<size / 256, 256>>>(values.device);
    }
  }
  return values.holds(
      [&](std::size_t index) { return values.host[index] + repeats * (amounts + ...); });
}

}  // namespace

int main(int, char** arguments) {
  const std::string name = arguments[1];
  const bool is_right = name == "large_data"    ? large_data()
                        : name == "long_kernel" ? long_kernel()
                        : name == "many_launches"
                            ? many_launches()
                            : many_kernels(std::make_integer_sequence<int, 40>());
  return is_right ? EXIT_SUCCESS : EXIT_FAILURE;
}
