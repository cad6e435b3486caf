extern "C" __global__ void k(
    unsigned long long* out, const unsigned long long* xs, const unsigned* ns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long x = xs[i];
  unsigned n = ns[i];
  out += 6 * i;
  out[0] = x << (n & 63);
  out[1] = x >> (n & 63);
  out[2] = (long long)x >> (n & 63);
  out[3] = (int)x >> (n & 31);
  out[4] = x << (n & 63) | x >> (-n & 63);
  out[5] = (unsigned)x << (n & 31) | (unsigned)x >> (-n & 31);
}
