extern "C" __global__ void k(int* largest, unsigned* places, const int* in, unsigned columns) {
  in += blockIdx.x * columns;
  int best = in[threadIdx.x];
  unsigned place = threadIdx.x;
  for (unsigned i = threadIdx.x + 32; i < columns; i += 32) {
    if (in[i] > best) {
      best = in[i];
      place = i;
    }
  }
  // Each lane stores what it has, which covers the row from that lane on.
  for (int distance = 1; distance < 32; distance *= 2) {
    int other = __shfl_down_sync(0xffffffff, best, distance);
    unsigned other_place = __shfl_down_sync(0xffffffff, place, distance);
    if (other > best || (other == best && other_place < place)) {
      best = other;
      place = other_place;
    }
  }
  largest[blockIdx.x * 32 + threadIdx.x] = best;
  places[blockIdx.x * 32 + threadIdx.x] = place;
}
