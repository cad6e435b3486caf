extern "C" __global__ void k(float* out, const float* xs) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  float x = xs[i];
  out += 5 * i;
  out[0] = floorf(x);
  out[1] = ceilf(x);
  out[2] = truncf(x);
  out[3] = rintf(x);
  out[4] = roundf(x);
}
