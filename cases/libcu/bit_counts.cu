#ifndef KERNDIFF_HOST_BUILD
#include <cuda/std/bit>
#endif

template <class Word>
__device__ void count(unsigned char* out, Word x) {
#ifdef KERNDIFF_HOST_BUILD
  int width = 8 * sizeof x;
  auto run = [=](int from, int step, unsigned bit) {
    int length = 0;
    while (length < width && (x >> (from + step * length) & 1) == bit) ++length;
    return length;
  };
  out[0] = run(width - 1, -1, 0);
  out[1] = run(width - 1, -1, 1);
  out[2] = run(0, 1, 0);
  out[3] = run(0, 1, 1);
  out[4] = 0;
  for (int i = 0; i < width; ++i) out[4] += x >> i & 1;
#else
  out[0] = cuda::std::countl_zero(x);
  out[1] = cuda::std::countl_one(x);
  out[2] = cuda::std::countr_zero(x);
  out[3] = cuda::std::countr_one(x);
  out[4] = cuda::std::popcount(x);
#endif
}

extern "C" __global__ void k(unsigned char* out, const unsigned long long* in) {
  unsigned long long x = in[threadIdx.x];
  out += 20 * threadIdx.x;
  count<unsigned char>(out, x);
  count<unsigned short>(out + 5, x);
  count<unsigned>(out + 10, x);
  count(out + 15, x);
}
