#include <cuda/std/optional>

__device__ __noinline__ cuda::std::optional<short> half_of(int x) {
  if (x % 2 != 0) return cuda::std::nullopt;
  return short(x / 2);
}

extern "C" __global__ void k(int* out, const int* in) {
  auto a = half_of(in[2 * threadIdx.x]);
  auto b = half_of(in[2 * threadIdx.x + 1]);
  out += 6 * threadIdx.x;
  out[0] = a.value_or(99);
  out[1] = a == b;
  out[2] = a < b;
  out[3] = b >= short(1);
  a.swap(b);
  if (a) {
    b.reset();
  } else {
    a.emplace(short(-7));
  }
  out[4] = *a;
  out[5] = b.value_or(-99);
}
