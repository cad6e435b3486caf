#include <cooperative_groups.h>
#include <cuda/pipeline>

#pragma nv_diag_suppress static_var_with_dynamic_init

extern "C" __global__ void k(unsigned* out, const unsigned* in, int batches) {
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 2> state;
  __shared__ unsigned stages[2][32];
  unsigned lane = threadIdx.x % 32;
  bool produces = threadIdx.x >= 32;
  auto role = produces ? cuda::pipeline_role::producer : cuda::pipeline_role::consumer;
  auto pipeline = cuda::make_pipeline(cooperative_groups::this_thread_block(), &state, role);
  unsigned hash = 0;
  for (int batch = 0; batch < batches; ++batch) {
    unsigned* stage = stages[batch % 2];
    if (produces) {
      pipeline.producer_acquire();
      cuda::memcpy_async(&stage[lane], &in[32 * batch + lane], sizeof(unsigned), pipeline);
      pipeline.producer_commit();
    } else {
      pipeline.consumer_wait();
      hash = hash * 31 + stage[(lane + batch) % 32];
      pipeline.consumer_release();
    }
  }
  if (!produces) out[lane] = hash;
}
