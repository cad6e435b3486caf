struct Solver {
#ifdef MISTAKE
  __global__ void step(int* out) { *out = 1; }
#else
  __device__ void step(int* out) { *out = 1; }
#endif
};
