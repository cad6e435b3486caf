__device__ constexpr int fifth(unsigned long long x) { return (int)x / 5; }
extern "C" __global__ void k(int* out) {
  constexpr int value = fifth(0xfffffffffffffff0);
  *out = value;
}
