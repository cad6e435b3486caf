#ifdef MISTAKE
__constant__ int scale;
#else
__device__ int scale;
#endif

__global__ void k(int value) {
  scale = value;
}
