extern "C" __global__ void k(long long* out, const float* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = xs[i];
  out += 6 * i;
  out[0] = (int)x;
  out[1] = (long long)(-3.3f * x * x);
  out[2] = (unsigned)(x * x);
  out[3] = __float2int_rn(x);
  out[4] = __float2int_rd(x);
  out[5] = __float2ll_ru(x);
}
