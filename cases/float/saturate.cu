extern "C" __global__ void k(float* out, const float* xs, const float* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = xs[i];
  float y = ys[i];
  out += 5 * i;
  out[0] = __saturatef(x);
  out[1] = __saturatef(y);
  out[2] = __saturatef(__fadd_rz(x, y));
  out[3] = __saturatef(__fmul_rn(x, y));
  out[4] = __saturatef(fmaf(y, y, x));
}
