template <class T>
__device__ T larger(T a, T b) { return a < b ? b : a; }

__global__ void k(float* x) {
#ifdef MISTAKE
  *x = larger(*x, 0);
#else
  *x = larger(*x, 0.0f);
#endif
}
