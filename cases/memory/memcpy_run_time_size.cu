extern "C" __global__ void k(unsigned char* out, const unsigned char* bytes) {
  unsigned i = threadIdx.x;
  out += 40 * i;
  __shared__ unsigned char staged[32][36];
  unsigned char local[40];
  memset(local, 0x5a, sizeof local);
  memset(staged[i], 0xc3, sizeof staged[i]);
  // Each copy takes a byte more than the one before it wrote, to show an overrun.
  memcpy(local + i % 3, bytes + i % 5, i);
  memcpy(staged[i] + i % 4, local + i % 3, i + 1);
  __syncthreads();
  unsigned other = 31 - i;
  memcpy(out + i % 7, staged[other] + other % 4, other + 2);
}
