extern "C" __global__ void k(float* out, const float* xs, const float* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = xs[i];
  float y = ys[i];
  out += 6 * i;
  out[0] = __fadd_rd(x, y);
  out[1] = __fadd_ru(x, y);
  out[2] = __fmul_rz(x, y);
  out[3] = __fdiv_ru(x, y);
  out[4] = __fsqrt_rd(x);
  out[5] = __fmaf_rz(x, y, y);
}
