// Each thread fetches one TEXEL with the expression FETCH, at the coordinates x, y and z.
extern "C" __global__ void k(TEXEL* out, cudaTextureObject_t image, const float* at) {
  const int i = threadIdx.x;
  const float x = at[3 * i], y = at[3 * i + 1], z = at[3 * i + 2];
  out[i] = FETCH;
  (void)x, (void)y, (void)z;
}
