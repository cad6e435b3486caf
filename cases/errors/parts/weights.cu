__device__ float weights[4] = {1, 2, 3, 4};
