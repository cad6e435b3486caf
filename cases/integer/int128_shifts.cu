using Wide = unsigned __int128;
__device__ void store(unsigned long long* out, Wide value) {
  out[0] = value;
  out[1] = value >> 64;
}

extern "C" __global__ void k(
    unsigned long long* out, const unsigned long long* xs, const unsigned long long* ys,
    const unsigned* ns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long x = xs[i];
  unsigned long long y = ys[i];
  unsigned n = ns[i];
  out += 14 * i;
  Wide value = (Wide)x << 64 | y;
  store(out, value << (n & 127));
  store(out + 2, value >> (n & 127));
  store(out + 4, (__int128)value >> (n & 127));
  store(out + 6, value << (n & 127) | value >> (-n & 127));
  store(out + 8, (__int128)value >> 65);
  store(out + 10, value << 63);
  store(out + 12, (__int128)(long long)y >> 7);
}
