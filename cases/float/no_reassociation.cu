extern "C" __global__ void k(float* out, const float* xs, const float* ys) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = xs[i];
  float y = ys[i];
  out += 4 * i;
  out[0] = (x + y) - x;
  out[1] = y - ((x + y) - x);
  out[2] = x + 0.0f;
  out[3] = x - x;
}
