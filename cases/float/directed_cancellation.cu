extern "C" __global__ void k(float* out, const float* xs, const float* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = xs[i];
  float y = ys[i];
  float product = __fmul_rn(x, y);
  float neighbour = __uint_as_float(__float_as_uint(x) ^ i % 4);
  out += 13 * i;
  out[0] = __fmaf_rn(x, y, -product);
  out[1] = __fmaf_rz(x, y, -product);
  out[2] = __fmaf_ru(x, y, -product);
  out[3] = __fmaf_rd(x, y, -product);
  out[4] = __fsub_rn(x, neighbour);
  out[5] = __fsub_rz(x, neighbour);
  out[6] = __fsub_ru(x, neighbour);
  out[7] = __fsub_rd(x, neighbour);
  out[8] = __frcp_rn(x);
  out[9] = __frcp_rz(x);
  out[10] = __frcp_ru(x);
  out[11] = __frcp_rd(x);
  out[12] = __fsub_rd(x, x);
}
