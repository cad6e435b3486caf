#ifdef MISTAKE
extern "C" __device__ float scale(float x);
#else
__device__ float scale(float x);
#endif

__global__ void k(float* x) {
  *x = scale(*x);
}
