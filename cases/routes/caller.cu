extern "C" __device__ int triple(int value);
extern "C" __device__ int negate(int value);

extern "C" __global__ void k(int* out, const int* x) {
  int result = triple(x[threadIdx.x]);
#ifdef NEGATES
  result = negate(result);
#endif
  out[threadIdx.x] = result;
}
