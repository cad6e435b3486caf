__device__ unsigned search(unsigned key, unsigned target) {
  unsigned trail = 0;
  for (unsigned row = 0; row < 8; ++row) {
    if (key >> row & 1) continue;
    for (unsigned column = 0; column < 8; ++column) {
      trail = trail * 31 + column;
      if (column == (key >> 8 & 15)) break;
      if (row * 8 + column == target) goto found;
    }
  }
  trail = ~trail;
found:
  return trail;
}

extern "C" __global__ void k(unsigned* out, const unsigned* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  unsigned x = xs[i];
  out[i] = search(x, threadIdx.x);
}
