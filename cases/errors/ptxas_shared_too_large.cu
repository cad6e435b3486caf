__global__ void k(int* x) {
  __shared__ int tile[KIB * 256];
  tile[x[0]] = x[1];
  __syncthreads();
  x[0] = tile[x[2]];
}
