extern "C" __global__ void k(float2* out, const float2* in) {
  __shared__ float2 points[64];
  unsigned t = threadIdx.x;
  for (unsigned i : {t, t + 32}) points[__brev(i) >> 26] = in[64 * blockIdx.x + i];
#pragma unroll 1
  for (unsigned half = 1; half < 64; half *= 2) {
    __syncthreads();
    unsigned offset = t & (half - 1);
    unsigned low = 2 * t - offset;
    float sine, cosine;
    sincospif(-float(offset) / half, &sine, &cosine);
    float2 a = points[low];
    float2 b = points[low + half];
    float2 turned = {b.x * cosine - b.y * sine, b.x * sine + b.y * cosine};
    points[low] = {a.x + turned.x, a.y + turned.y};
    points[low + half] = {a.x - turned.x, a.y - turned.y};
  }
  __syncthreads();
  for (unsigned i : {t, t + 32}) out[64 * blockIdx.x + i] = points[i];
}
