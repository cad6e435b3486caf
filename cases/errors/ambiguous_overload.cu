__device__ float clip(float x) { return x < 0 ? 0 : x; }
__device__ int clip(int x) { return x < 0 ? 0 : x; }

__global__ void k(float* x) {
#ifdef MISTAKE
  *x = clip(*x * 0.5);
#else
  *x = clip(*x * 0.5f);
#endif
}
