__device__ int counter;
