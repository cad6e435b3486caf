extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  __shared__ volatile unsigned slots[32];
  __shared__ unsigned turns[32];
  unsigned pair = threadIdx.x / 2;
  bool produces = threadIdx.x % 2;
  if (produces) turns[pair] = 0;
  __syncthreads();
  unsigned hash = 0;
  for (unsigned item = 0; item < 4; ++item) {
    while (atomicOr(&turns[pair], 0) != 2 * item + !produces) {}
    __threadfence_block();
    if (produces) {
      slots[pair] = in[4 * pair + item];
    } else {
      hash = hash * 31 + slots[pair];
    }
    __threadfence_block();
    atomicAdd(&turns[pair], 1);
  }
  if (!produces) out[pair] = hash;
}
