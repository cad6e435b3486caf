__device__ constexpr unsigned long long mix(unsigned long long x) {
  unsigned long long sum = 0;
  for (int shift = 0; shift < 64; shift += 7) {
    int bits = x >> shift & 0xffff;
    signed char byte = bits;
    short half = bits;
    int word = half * 40503;
    sum = sum * 31 + byte / 3 + half % -7 + (word >> (shift & 31)) + word / 5;
    sum ^= (long long)x >> shift ^ (byte < half) ^ (unsigned short)~byte;
  }
  return sum;
}
template <unsigned long long x>
constexpr unsigned long long mixed = mix(x);

extern "C" __global__ void k(unsigned long long* out, const unsigned long long* xs) {
  int i = threadIdx.x;
  unsigned long long x = xs[i];
  out += 6 * i;
  out[0] = mix(x);
  out[1] = mixed<0>;
  out[2] = mixed<0xffffffffffffffff>;
  out[3] = mixed<0x8000000000000000>;
  out[4] = mixed<0x7fffffff80008080>;
  out[5] = mixed<0x0123456789abcdef>;
}
