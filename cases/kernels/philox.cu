// Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3" (2011).
extern "C" __global__ void k(uint4* out, const uint4* counters, const uint2* keys) {
  uint4 c = counters[threadIdx.x];
  uint2 key = keys[threadIdx.x];
  for (int round = 0; round < 10; ++round) {
    c = make_uint4(__umulhi(0xcd9e8d57, c.z) ^ c.y ^ key.x, 0xcd9e8d57 * c.z,
                   __umulhi(0xd2511f53, c.x) ^ c.w ^ key.y, 0xd2511f53 * c.x);
    key.x += 0x9e3779b9;
    key.y += 0xbb67ae85;
  }
  out[threadIdx.x] = c;
}
