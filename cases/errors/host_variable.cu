#ifdef MISTAKE
int counter;
#else
__device__ int counter;
#endif

__global__ void k(int* out) {
  *out = ++counter;
}
