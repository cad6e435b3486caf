// A block samples with the expression FETCH at every combination of the coordinates in `at`. Their
// fractions are so coarse that the weights, which a card keeps in 256ths, are exact.
extern "C" __global__ void k(TEXEL* out, cudaTextureObject_t image, const float* at) {
  const float x = at[threadIdx.x], y = at[threadIdx.y], z = at[threadIdx.z];
  out[(threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x] = FETCH;
  (void)y, (void)z;
}
