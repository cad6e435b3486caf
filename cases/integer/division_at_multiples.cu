// A multiplier that is slightly off shows only there. The compiler cannot see where `x` is from.
template <class T, T divisor>
__device__ __noinline__ T divided(T x) { return x / divisor; }

template <class T, T divisor, T highest>
__device__ T near_multiple(unsigned n) {
  T x = highest / divisor * divisor - n / 4 * divisor - n % 2;
  return divided<T, divisor>(n & 2 ? 0 - x : x);
}

extern "C" __global__ void k(unsigned long long* out, const unsigned* ns) {
  int i = threadIdx.x;
  unsigned n = ns[i];
  out += 9 * i;
  out[0] = near_multiple<int, 3, 0x7fffffff>(n);
  out[1] = near_multiple<int, 7, 0x7fffffff>(n);
  out[2] = near_multiple<int, 1000, 0x7fffffff>(n);
  out[3] = near_multiple<unsigned, 7, 0xffffffff>(n);
  out[4] = near_multiple<unsigned, 102807, 0xffffffff>(n);
  out[5] = near_multiple<long long, 15, 0x7fffffffffffffff>(n);
  out[6] = near_multiple<long long, 1000000007, 0x7fffffffffffffff>(n);
  out[7] = near_multiple<unsigned long long, 7, 0xffffffffffffffff>(n);
  out[8] = near_multiple<unsigned long long, 1000, 0xffffffffffffffff>(n);
}
