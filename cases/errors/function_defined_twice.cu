__device__ int twice(int x) { return 2 * x; }
#ifdef MISTAKE
__device__ int twice(int x) { return x + x; }
#else
__device__ float twice(float x) { return x + x; }
#endif

__global__ void k(int* out) {
  *out = twice(*out);
}
