// As a generator of derivatives does, this declares an adjoint for each value, used or not. That
// gives 120 warnings.
#define ADJOINT(number) bool adjoint_##number;
#define FIVE(n) ADJOINT(n##0) ADJOINT(n##1) ADJOINT(n##2) ADJOINT(n##3) ADJOINT(n##4)
#define THIRTY(n) FIVE(n##0) FIVE(n##1) FIVE(n##2) FIVE(n##3) FIVE(n##4) FIVE(n##5)

__device__ void collide_backward() { THIRTY(1) }
__device__ void stream_backward() { THIRTY(2) }
__device__ void bounce_backward() { THIRTY(3) }
__device__ void inflow_backward() { THIRTY(4) }

__device__ float equilibrium(float density) { return density * 4 / 9; }
#ifdef MISTAKE
__device__ float equilibrium(float density) { return density * 4 / 9; }
#endif

__global__ void k(float* cells) {
  cells[threadIdx.x] = equilibrium(cells[threadIdx.x]);
}
