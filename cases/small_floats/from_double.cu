#include <cuda_bf16.h>
#include <cuda_fp16.h>

// A value with `bits` fraction bits, moved to a tie and then off it by less than a float can hold.
__device__ double near_tie(unsigned x, int bits, int exponent, int side) {
  long long fraction = (long long)(x >> (32 - bits)) << (52 - bits) | 1LL << (51 - bits);
  double value = __longlong_as_double(((1023LL + exponent) << 52 | fraction) + side);
  return x & 1 ? -value : value;
}

extern "C" __global__ void k(unsigned short* out, const unsigned* xs, const unsigned* ns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  unsigned n = ns[i];
  out += 3 * i;
  int side = (int)(n % 3) - 1;
  out[0] = __half_as_ushort(__double2half(near_tie(x, 10, (int)(n % 44) - 27, side)));
  out[1] = __half_as_ushort(__double2half(near_tie(x, 4, -20, side)));
  out[2] = __bfloat16_as_ushort(__double2bfloat16(near_tie(x, 7, (int)n - 130, side)));
}
