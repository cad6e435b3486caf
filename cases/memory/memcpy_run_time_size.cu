extern "C" __global__ void k(unsigned char* out, const unsigned char* bytes) {
  int i = threadIdx.x;
  out += 40 * i;
  __shared__ unsigned char staged[32][36];
  unsigned char local[40];
  memcpy(local + i % 3, bytes + i % 5, i);
  memcpy(staged[i] + i % 4, local + i % 3, i);
  __syncthreads();
  int other = 31 - i;
  memcpy(out + i % 7, staged[other] + other % 4, other);
}
