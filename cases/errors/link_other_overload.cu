#ifdef MISTAKE
__device__ float scale(double x);
#else
__device__ float scale(float x);
#endif

__global__ void k(float* x) {
  *x = scale(*x);
}
