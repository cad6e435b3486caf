__global__ void k(int* counts, const long long* bins) {
  atomicAdd(&counts[bins[threadIdx.x]], 1);
}
