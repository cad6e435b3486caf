extern "C" __global__ void k(unsigned* out, const unsigned char* text) {
  __shared__ unsigned table[256];
  unsigned entry = threadIdx.x;
  for (int bit = 0; bit < 8; ++bit) entry = entry & 1 ? entry >> 1 ^ 0xedb88320 : entry >> 1;
  table[threadIdx.x] = entry;
  __syncthreads();
  unsigned crc = ~0u;
  for (unsigned i = 0; i < threadIdx.x; ++i) {
    crc = crc >> 8 ^ table[(crc ^ text[threadIdx.x + i]) & 255];
  }
  out[threadIdx.x] = ~crc;
}
