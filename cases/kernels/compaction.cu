extern "C" __global__ void k(int* kept, unsigned* total, const int* in) {
  __shared__ unsigned counts[32];
  unsigned lane = threadIdx.x % 32;
  unsigned warp = threadIdx.x / 32;
  int x = in[threadIdx.x];
  unsigned keepers = __ballot_sync(0xffffffff, x > 0);
  if (lane == 0) counts[warp] = __popc(keepers);
  __syncthreads();
  unsigned end = counts[lane];
  for (unsigned distance = 1; distance < 32; distance *= 2) {
    unsigned below = __shfl_up_sync(0xffffffff, end, distance);
    if (lane >= distance) end += below;
  }
  if (threadIdx.x == 31) *total = end;
  unsigned place = __shfl_sync(0xffffffff, end, warp) - __popc(keepers >> lane);
  if (x > 0) kept[place] = x;
}
