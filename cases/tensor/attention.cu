// softmax(Q K^T / 4) V for heads of 16, with a running maximum. A warp has 16 queries, and takes 16
// keys at a time. The scores go from one mma's result into the next one's A without leaving their
// threads.
#include <cuda_fp16.h>

#ifndef KERNDIFF_HOST_BUILD
__device__ void multiply(float (&d)[4], const unsigned (&a)[4], unsigned low, unsigned high) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.f16.f16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7},"
      " {%8, %9}, {%0, %1, %2, %3};"
      : "+f"(d[0]), "+f"(d[1]), "+f"(d[2]), "+f"(d[3])
      : "r"(a[0]), "r"(a[1]), "r"(a[2]), "r"(a[3]), "r"(low), "r"(high));
}

// A square of 16 by 16, as its four quarters, down first.
template <bool transposes>
__device__ void load(unsigned (&x)[4], uint4* tile, const __half* from) {
  const int lane = threadIdx.x % 32;
  __syncwarp();
  tile[lane] = reinterpret_cast<const uint4*>(from)[lane];
  __syncwarp();
  const unsigned row = __cvta_generic_to_shared(tile + lane % 16 * 2 + lane / 16);
  if (transposes) {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.trans.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3]) : "r"(row) : "memory");
  } else {
    asm volatile("ldmatrix.sync.aligned.m8n8.x4.shared.b16 {%0, %1, %2, %3}, [%4];"
                 : "=r"(x[0]), "=r"(x[1]), "=r"(x[2]), "=r"(x[3]) : "r"(row) : "memory");
  }
}
#endif

extern "C" __global__ void k(float* out, const __half* queries, const __half* keys,
                             const __half* values, int count) {
  const int first = (blockIdx.x * blockDim.x + threadIdx.x) / 32 * 16, lane = threadIdx.x % 32;
#ifdef KERNDIFF_HOST_BUILD
  const int row = first + lane / 2;
  for (int column = lane % 2 * 8; column < lane % 2 * 8 + 8; ++column) {
    double total = 0, sum = 0;
    for (int key = 0; key < count; ++key) {
      double score = 0;
      for (int i = 0; i < 16; ++i) score += double(float(queries[row * 16 + i])) * float(keys[key * 16 + i]);
      total += exp(score / 4);
      sum += exp(score / 4) * float(values[key * 16 + column]);
    }
    out[row * 16 + column] = sum / total;
  }
#else
  __shared__ uint4 tiles[4][32];
  uint4* const tile = tiles[threadIdx.x / 32];
  unsigned q[4], x[4], weights[4];
  load<false>(q, tile, queries + first * 16);
  float sums[2][4] = {}, largest[2] = {-1e30f, -1e30f}, total[2] = {};
  for (int key = 0; key < count; key += 16) {
    float scores[2][4] = {};
    load<false>(x, tile, keys + key * 16);
    for (int i = 0; i < 2; ++i) multiply(scores[i], q, x[i], x[i + 2]);
    for (int half = 0; half < 2; ++half) {
      float most = largest[half];
      for (int i = 0; i < 4; ++i) most = fmaxf(most, scores[i / 2][half * 2 + i % 2]);
      for (int mask = 1; mask < 4; mask *= 2) most = fmaxf(most, __shfl_xor_sync(~0u, most, mask));
      const float shrink = expf((largest[half] - most) / 4);
      largest[half] = most;
      total[half] *= shrink;
      for (int i = 0; i < 2; ++i) {
        const float low = expf((scores[i][half * 2] - most) / 4);
        const float high = expf((scores[i][half * 2 + 1] - most) / 4);
        total[half] += low + high;
        weights[i * 2 + half] = __half_as_ushort(__float2half(low)) | unsigned(__half_as_ushort(__float2half(high))) << 16;
        sums[i][half * 2] *= shrink;
        sums[i][half * 2 + 1] *= shrink;
      }
    }
    load<true>(x, tile, values + key * 16);
    for (int i = 0; i < 2; ++i) multiply(sums[i], weights, x[2 * i], x[2 * i + 1]);
  }
  for (int half = 0; half < 2; ++half) {
    for (int mask = 1; mask < 4; mask *= 2) total[half] += __shfl_xor_sync(~0u, total[half], mask);
    for (int i = 0; i < 4; ++i) {
      out[(first + half * 8 + lane / 4) * 16 + i / 2 * 8 + lane % 4 * 2 + i % 2] = sums[i / 2][half * 2 + i % 2] / total[half];
    }
  }
#endif
}
