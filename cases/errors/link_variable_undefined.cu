#ifdef MISTAKE
#define COUNTER count
#else
#define COUNTER counter
#endif

extern __device__ int COUNTER;

__global__ void k(int* out) {
  *out = ++COUNTER;
}
