#ifdef MISTAKE
__device__ int counter;
#else
extern __device__ int counter;
#endif

__global__ void k(int* out) {
  *out = ++counter;
}
