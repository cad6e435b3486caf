extern "C" __global__ void k(unsigned char* out, const float* xs, const float* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = xs[i];
  float y = ys[i];
  out += 7 * i;
  out[0] = x < y;
  out[1] = !(x >= y);
  out[2] = x == y;
  out[3] = x != y;
  out[4] = isnan(x);
  out[5] = isinf(x);
  out[6] = signbit(x) && x == x;
}
