extern "C" __global__ void k(
    unsigned long long* out, const unsigned long long* xs, const unsigned* ns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long x = xs[i];
  unsigned n = ns[i];
  out += 10 * i;
  unsigned word = x;
  if (i >= 128) n = x >> 32;
  out[0] = n < 32 ? word << n : 0;
  out[1] = n > 31 ? 0 : word >> n;
  out[2] = n < 32 ? (int)word >> n : (int)word >> 31;
  out[3] = n < 32 ? (int)word >> n : 0;
  out[4] = n < 31 ? word << n : 0;
  out[5] = n < 64 ? x << n : 0;
  out[6] = (long long)x >> min(n, 63u);
  out[7] = n < 16 ? (unsigned short)(word << n) : 0;
  out[8] = n >= 32 ? ~0u : (1u << n) - 1;
  out[9] = (n & 63) < 32 ? word >> (n & 63) : 0;
}
