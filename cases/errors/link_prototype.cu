#ifdef MISTAKE
extern "C" __device__ int next(long long x);
#else
extern "C" __device__ int next(int x);
#endif

__global__ void k(int* x) {
  *x = next(*x);
}
