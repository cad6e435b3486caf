__device__ __noinline__ int overwrite(int* first, int* second) {
  *first = 1;
  *second = 2;
  return *first;
}

extern "C" __global__ void k(int* out, int* cells) {
  unsigned i = threadIdx.x;
  out[i] = overwrite(&cells[2 * i], &cells[2 * i + i % 2]);
}
