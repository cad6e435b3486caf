#include <cuda/std/tuple>

using Record = cuda::std::tuple<signed char, unsigned, long long>;

__device__ __noinline__ Record read(const int* in) {
  return Record(in[0], in[1], in[2] * 0x100000001LL);
}

extern "C" __global__ void k(long long* out, const int* in) {
  Record a = read(in + 6 * threadIdx.x);
  Record b = read(in + 6 * threadIdx.x + 3);
  out += 6 * threadIdx.x;
  out[0] = a < b;
  out[1] = a == b;
  cuda::std::tie(out[2], out[3], out[4]) = a;
  auto weigh = [](int x, long long y, long long z, int w) { return x + 3 * y - 5 * z + 7 * w; };
  out[5] = cuda::std::apply(weigh, cuda::std::tuple_cat(b, cuda::std::make_tuple(threadIdx.x)));
}
