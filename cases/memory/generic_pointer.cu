__device__ __noinline__ void bump(int* place, int amount) { *place += amount; }

extern "C" __global__ void k(int* data) {
  __shared__ int tile[96];
  unsigned i = threadIdx.x;
  int own = 1000;
  tile[i] = 2000;
  bump(i % 3 == 0 ? &data[i] : i % 3 == 1 ? &tile[i] : &own, i);
  data[i] = data[i] * 5 + tile[i] * 3 + own;
}
