#ifdef MISTAKE
__device__ float scale(float x);
#else
__device__ float scale(float x) { return 2 * x; }
#endif

__global__ void k(float* x) {
  *x = scale(*x);
}
