extern "C" __global__ void k(unsigned* out, const unsigned* in) {
  unsigned sum = in[threadIdx.x];
  int lane = threadIdx.x % 32;
  unsigned heads = __ballot_sync(0xffffffff, sum % 13 == 0) | 1;
  int reach = __clz(heads << (31 - lane));
  for (int distance = 1; distance < 32; distance *= 2) {
    unsigned below = __shfl_up_sync(0xffffffff, sum, distance);
    if (distance <= reach) sum += below;
  }
  out[threadIdx.x] = sum;
}
