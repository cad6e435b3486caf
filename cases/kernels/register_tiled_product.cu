// C = A B + beta C, where C is 32 by 32.
extern "C" __global__ void k(float4* c, const float4* a, const float4* b, int depth, float beta) {
  __shared__ float4 left[16][2];
  __shared__ float4 right[8][4];
  int x = threadIdx.x, y = threadIdx.y, t = 4 * y + x;
  float sums[2][4] = {};
#pragma unroll 1
  for (int start = 0; start < depth; start += 8) {
    left[t / 2][t % 2] = a[((16 * blockIdx.y + t / 2) * depth + start) / 4 + t % 2];
    right[y][x] = b[(start + y) * 8 + 4 * blockIdx.x + x];
    __syncthreads();
    for (int step = 0; step < 8; ++step) {
      float4 four = right[step][x];
      float factors[4] = {four.x, four.y, four.z, four.w};
      for (int row = 0; row < 2; ++row) {
        float4 part = left[2 * y + row][step / 4];
        float entries[4] = {part.x, part.y, part.z, part.w};
        float entry = entries[step % 4];
        for (int i = 0; i < 4; ++i) sums[row][i] = fmaf(entry, factors[i], sums[row][i]);
      }
    }
    __syncthreads();
  }
  for (int row = 0; row < 2; ++row) {
    float4& old = c[(16 * blockIdx.y + 2 * y + row) * 8 + 4 * blockIdx.x + x];
    const float* sum = sums[row];
    old = make_float4(fmaf(beta, old.x, sum[0]), fmaf(beta, old.y, sum[1]),
                      fmaf(beta, old.z, sum[2]), fmaf(beta, old.w, sum[3]));
  }
}
