__device__ void mix(unsigned& sum, unsigned term, unsigned& turned, int distance) {
  sum += term;
  turned ^= sum;
  turned = turned << distance | turned >> (32 - distance);
}

__device__ void quarter_round(unsigned& a, unsigned& b, unsigned& c, unsigned& d) {
  mix(a, b, d, 16);
  mix(c, d, b, 12);
  mix(a, b, d, 8);
  mix(c, d, b, 7);
}

extern "C" __global__ void k(unsigned* blocks, int rounds) {
  unsigned* block = blocks + 16 * threadIdx.x;
  unsigned x[16];
  for (int i = 0; i < 16; ++i) x[i] = block[i];
#pragma unroll 1
  for (int round = 0; round < rounds; round += 2) {
    for (int i = 0; i < 4; ++i) quarter_round(x[i], x[4 + i], x[8 + i], x[12 + i]);
    for (int i = 0; i < 4; ++i) {
      quarter_round(x[i], x[4 + (i + 1) % 4], x[8 + (i + 2) % 4], x[12 + (i + 3) % 4]);
    }
  }
  for (int i = 0; i < 16; ++i) block[i] += x[i];
}
