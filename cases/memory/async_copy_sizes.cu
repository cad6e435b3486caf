#include <cuda_pipeline_primitives.h>

extern "C" __global__ void k(uint4* out, const uint4* in) {
  __shared__ uint4 staged[64][3];
  uint4* own = staged[threadIdx.x];
  const uint4* from = in + 3 * threadIdx.x;
  __pipeline_memcpy_async(&own[0], &from[0], 16);
  __pipeline_memcpy_async(&own[1], &from[1], 16, 5);
  __pipeline_memcpy_async(&own[2].x, &from[2].z, 8, 2);
  __pipeline_memcpy_async(&own[2].z, &from[2].x, 4);
  __pipeline_memcpy_async(&own[2].w, &from[2].y, 4, 4);
  __pipeline_commit();
  __pipeline_wait_prior(0);
  __syncthreads();
  for (int part = 0; part < 3; ++part) out[3 * threadIdx.x + part] = staged[63 - threadIdx.x][part];
}
