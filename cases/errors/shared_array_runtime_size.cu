__global__ void k(int* out, int size) {
#ifdef MISTAKE
  __shared__ int tile[size];
#else
  extern __shared__ int tile[];
#endif
  tile[threadIdx.x] = size;
  *out = tile[0];
}
