// Both sources instantiate this, and the linker keeps one copy.
template <class T>
__device__ __noinline__ T rotate(T value, int bits) {
  return value << bits | value >> (8 * sizeof(T) - bits);
}

extern __device__ unsigned salt;
__device__ unsigned mix(unsigned value);
