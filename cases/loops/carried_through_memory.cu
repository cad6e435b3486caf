extern "C" __global__ void k(unsigned* out) {
  int i = threadIdx.x;
  out += 24 * i;
  int distance = i % 8;
  for (int n = distance; n < 16; ++n) out[n] += 3 * out[n - distance];
  for (int n = 16; n < 22; ++n) out[n + 2] ^= out[n] + out[n + 1];
  for (int n = 0; n + distance < 12; ++n) out[n] -= out[n + distance] >> 1;
}
