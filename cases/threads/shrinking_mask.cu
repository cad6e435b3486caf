extern "C" __global__ void k(unsigned* out, const unsigned* rounds) {
  unsigned left = rounds[threadIdx.x];
  unsigned hash = threadIdx.x;
  unsigned staying = __ballot_sync(0xffffffff, left > 0);
  while (left > 0) {
    hash = hash * 31 + __shfl_sync(staying, hash, __ffs(staying) - 1) + __popc(staying);
    staying &= __ballot_sync(staying, --left > 0);
  }
  out[threadIdx.x] = hash;
}
