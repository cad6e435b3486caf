extern "C" __global__ void k(long long* out, const float* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = xs[i];
  out += 16 * i;
  out[0] = __float2int_rn(x);
  out[1] = __float2int_rz(x);
  out[2] = __float2int_ru(x);
  out[3] = __float2int_rd(x);
  out[4] = __float2uint_rn(x);
  out[5] = __float2uint_rz(x);
  out[6] = __float2uint_ru(x);
  out[7] = __float2uint_rd(x);
  out[8] = __float2ll_rn(x);
  out[9] = __float2ll_rz(x);
  out[10] = __float2ll_ru(x);
  out[11] = __float2ll_rd(x);
  out[12] = __float2ull_rn(x);
  out[13] = __float2ull_rz(x);
  out[14] = __float2ull_ru(x);
  out[15] = __float2ull_rd(x);
}
