// A quarter of a turn, in steps of pi / 32.
__constant__ float cosines[17] = {1, 0.99518473f, 0.98078528f, 0.95694034f, 0.92387953f,
                                  0.88192126f, 0.83146961f, 0.77301045f, 0.70710678f, 0.63439328f,
                                  0.55557023f, 0.47139674f, 0.38268343f, 0.29028468f, 0.19509032f,
                                  0.09801714f, 0};

extern "C" __global__ void k(float2* out, const float2* in) {
  __shared__ float2 points[64];
  unsigned t = threadIdx.x;
  for (unsigned i : {t, t + 32}) points[__brev(i) >> 26] = in[64 * blockIdx.x + i];
#pragma unroll 1
  for (unsigned half = 1; half < 64; half *= 2) {
    __syncthreads();
    unsigned offset = t & (half - 1);
    unsigned low = 2 * t - offset;
    int angle = offset * 32 / half;
    float sine = -cosines[abs(16 - angle)];
    float cosine = angle < 16 ? cosines[angle] : -cosines[32 - angle];
    float2 a = points[low];
    float2 b = points[low + half];
    float2 turned = {b.x * cosine - b.y * sine, b.x * sine + b.y * cosine};
    points[low] = {a.x + turned.x, a.y + turned.y};
    points[low + half] = {a.x - turned.x, a.y - turned.y};
  }
  __syncthreads();
  for (unsigned i : {t, t + 32}) out[64 * blockIdx.x + i] = points[i];
}
