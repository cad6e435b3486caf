template <class T>
__device__ T halve(T x);

__global__ void k(float* x) {
  *x = halve(*x);
}
