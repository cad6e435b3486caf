#ifdef MISTAKE
__global__ int sum(int a, int b) {
#else
__device__ int sum(int a, int b) {
#endif
  return a + b;
}
