extern "C" __global__ void k(unsigned* keys, unsigned bits) {
  __shared__ unsigned moved[128];
  __shared__ unsigned ones_in_warp[4];
  unsigned t = threadIdx.x;
  unsigned key = keys[128 * blockIdx.x + t];
#pragma unroll 1
  for (unsigned bit = 0; bit < bits; ++bit) {
    bool one = key >> bit & 1;
    unsigned ones = __ballot_sync(0xffffffff, one);
    if (t % 32 == 0) ones_in_warp[t / 32] = __popc(ones);
    unsigned zeros = __syncthreads_count(!one);
    unsigned ones_before = __popc(ones & ((1u << t % 32) - 1));
    for (unsigned warp = 0; warp < 3; ++warp) ones_before += warp < t / 32 ? ones_in_warp[warp] : 0;
    moved[one ? zeros + ones_before : t - ones_before] = key;
    __syncthreads();
    key = moved[t];
  }
  keys[128 * blockIdx.x + t] = key;
}
