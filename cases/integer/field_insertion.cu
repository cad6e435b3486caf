extern "C" __global__ void k(
    unsigned long long* out, const unsigned long long* xs, const unsigned long long* ys,
    const unsigned* ns) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned long long x = xs[i];
  unsigned long long y = ys[i];
  unsigned n = ns[i];
  out += 8 * i;
  unsigned a = x;
  unsigned b = y;
  unsigned mask = 0x3fu << (n & 31);
  out[0] = (a & ~0xff0u) | (b << 4 & 0xff0u);
  out[1] = (a & 0x0fffffffu) | b << 28;
  out[2] = (a & ~mask) | (b << (n & 31) & mask);
  out[3] = a ^ ((a ^ b) & 0x00ffff00u);
  out[4] = (x & ~0xffff000000ULL) | (y << 24 & 0xffff000000ULL);
  out[5] = (unsigned long long)a << 32 | b;
  out[6] = (unsigned long long)a << 32 | (long long)(int)b;
  out[7] = ((unsigned long long)a << 31) + b;
}
