// Thread i samples at an eighth of i texels, where the weights are exact.
extern "C" __global__ void line(float* out, cudaTextureObject_t image) {
  out[threadIdx.x] = tex1D<float>(image, threadIdx.x / 8.f);
}

extern "C" __global__ void plane(float* out, cudaTextureObject_t image) {
  out[threadIdx.x] = tex2D<float>(image, threadIdx.x % 8 / 4.f + 0.5f, threadIdx.x / 8 / 4.f + 0.5f);
}

extern "C" __global__ void volume(float* out, cudaTextureObject_t image) {
  const int i = threadIdx.x;
  out[i] = tex3D<float>(image, i % 4 / 2.f + 0.5f, i / 4 % 4 / 2.f + 0.5f, i / 16 / 2.f + 0.5f);
}

extern "C" __global__ void gather(float4* out, cudaTextureObject_t image) {
  out[threadIdx.x] = tex2Dgather<float4>(image, threadIdx.x + 1.f, 1.f);
}
