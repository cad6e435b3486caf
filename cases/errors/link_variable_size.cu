#ifdef MISTAKE
extern __device__ float weights[8];
#else
extern __device__ float weights[4];
#endif

__global__ void k(float* x) {
  *x *= weights[threadIdx.x];
}
