#include <cuda_fp16.h>

// C = alpha * transpose(A) * B + beta * C in column-major order. Eight lanes share each element.
__global__ void k(__half* c, const __half* a, const __half* b, float alpha, float beta) {
  constexpr int depth = 64, lda = 72, ldb = 64, ldc = 20;
  const int lane = threadIdx.x % 8, row = threadIdx.x / 8, column = blockIdx.x;
  float sum = 0;
  for (int step = lane; step < depth; step += 8) {
    sum += __half2float(a[row * lda + step]) * __half2float(b[column * ldb + step]);
  }
  for (int distance = 4; distance > 0; distance /= 2) sum += __shfl_down_sync(~0u, sum, distance);
  __half& element = c[column * ldc + row];
  if (lane == 0) element = __float2half(alpha * sum + beta * __half2float(element));
}
