#ifndef KERNDIFF_HOST_BUILD
#include <cuda/std/bit>
#endif

template <class Word>
__device__ void rotate(unsigned long long* out, Word x, int distance) {
#ifdef KERNDIFF_HOST_BUILD
  Word left = x;
  Word right = x;
  int top = 8 * sizeof x - 1;
  for (int steps = distance & top; steps > 0; --steps) {
    left = left << 1 | left >> top;
    right = right >> 1 | (right & 1) << top;
  }
  out[0] = left;
  out[1] = right;
#else
  out[0] = cuda::std::rotl(x, distance);
  out[1] = cuda::std::rotr(x, distance);
#endif
}

extern "C" __global__ void k(unsigned long long* out, const unsigned long long* in) {
  unsigned long long x = in[threadIdx.x];
  int distance = int(threadIdx.x) - 128;
  out += 8 * threadIdx.x;
  rotate<unsigned char>(out, x, distance);
  rotate<unsigned short>(out + 2, x, distance);
  rotate<unsigned>(out + 4, x, distance);
  rotate(out + 6, x, distance);
}
